// weir-barriers 1
// rule: A whole group may return before a barrier that other groups reach.
// global: 22
// local: 11
// buffer: int[22]
// expect: 0*11 1..10 0

// Gives each work-item the value of the next.
#define PASS_ON(value)                                                                             \
  do {                                                                                             \
    ring[lid] = value;                                                                             \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    value = ring[(lid + 1) % get_local_size(0)];                                                   \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
  } while (0)

kernel void test(global int *out) {
  local int ring[11];
  int lid = get_local_id(0), value = lid;
  if (get_group_id(0) == 0)
    return;
  PASS_ON(value);
  out[get_global_id(0)] = value;
}
