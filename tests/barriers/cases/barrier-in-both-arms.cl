// weir-barriers 1
// rule: Each arm of a branch that the whole group takes may hold its own barriers.
// global: 22
// local: 11
// buffer: int[22]
// expect: 102..110 100 101 3..30:3 0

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
  if (get_group_id(0) & 1) {
    value *= 3;
    PASS_ON(value);
  } else {
    PASS_ON(value);
    value += 100;
    PASS_ON(value);
  }
  out[get_global_id(0)] = value;
}
