// weir-barriers 1
// rule: A barrier may stand in nested loops whose bounds are known only at run time.
// global: 11
// local: 11
// buffer: int[11]
// expect: 55..87:8 7..47:8
// scalar: int 3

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
  for (int i = 0; i < trips; i++) {
    for (int j = 0; j <= i; j++)
      PASS_ON(value);
    value = 2 * value + 1;
  }
  out[get_global_id(0)] = value;
}
