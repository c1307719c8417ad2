// weir-barriers 1
// rule: A condition that each work-item loads for itself may guard a barrier, if all load the same.
// global: 22
// local: 11
// buffer: int[22]
// expect: 1..10 0 0..10
// buffer: int[22] 1*11 0*11

// Gives each work-item the value of the next.
#define PASS_ON(value)                                                                             \
  do {                                                                                             \
    ring[lid] = value;                                                                             \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    value = ring[(lid + 1) % get_local_size(0)];                                                   \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
  } while (0)

kernel void test(global int *out, global const int *flags) {
  local int ring[11];
  int lid = get_local_id(0), value = lid;
  if (flags[get_global_id(0)])
    PASS_ON(value);
  out[get_global_id(0)] = value;
}
