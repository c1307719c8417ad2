// weir-barriers 1
// rule: Work-items that made different numbers of trips of an inner loop meet at its barrier on the
//   next trip of the outer one.
// global: 11
// local: 11
// buffer: int[11]
// expect: 102 403 304 105 406 307 108 409 310 100 101
// scalar: int 2

// Gives each work-item the value of the next.
#define PASS_ON(value)                                                                             \
  do {                                                                                             \
    ring[lid] = value;                                                                             \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    value = ring[(lid + 1) % get_local_size(0)];                                                   \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
  } while (0)

kernel void test(global int *out, int trips) {
  local int ring[11];
  int lid = get_local_id(0), value = lid;
  for (int outer = 0; outer < trips; outer++) {
    for (int i = 0; i <= lid % 3; i++) {
      if (i == 0)
        PASS_ON(value);
      value += 100 * i;
    }
  }
  out[get_global_id(0)] = value;
}
