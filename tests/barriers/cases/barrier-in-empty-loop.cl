// weir-barriers 1
// rule: A loop with a barrier may make no trip in one group and some in another.
// global: 33
// local: 11
// buffer: int[33]
// expect: 0..10 1..10 0 2..10 0 1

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
  for (int i = 0; i < get_group_id(0); i++)
    PASS_ON(value);
  out[get_global_id(0)] = value;
}
