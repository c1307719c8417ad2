// weir-barriers 1
// rule: A barrier may stand in the cases of a switch, which may fall through.
// global: 44
// local: 11
// buffer: int[44]
// expect: 24..40:2 20 22 2..20:2 0 0..-10:-1 1..10 0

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
  switch (get_group_id(0)) {
  case 0:
    PASS_ON(value);
    value += 10;
  case 1:
    PASS_ON(value);
    value *= 2;
    break;
  case 2:
    value = -value;
    break;
  default:
    PASS_ON(value);
  }
  out[get_global_id(0)] = value;
}
