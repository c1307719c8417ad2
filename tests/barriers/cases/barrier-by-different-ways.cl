// weir-barriers 1
// rule: Work-items may come to one barrier by different ways, as through the two halves of an "or".
// global: 11
// local: 11
// buffer: int[11]
// expect: 1 2 3 104..110 0
// scalar: int 4

// Gives each work-item the value of the next.
#define PASS_ON(value)                                                                             \
  do {                                                                                             \
    ring[lid] = value;                                                                             \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    value = ring[(lid + 1) % get_local_size(0)];                                                   \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
  } while (0)

kernel void test(global int *out, int split) {
  local int ring[11];
  int lid = get_local_id(0), value = lid;
  if (lid < split || (value += 100, lid >= split - get_group_id(0)))
    PASS_ON(value);
  out[get_global_id(0)] = value;
}
