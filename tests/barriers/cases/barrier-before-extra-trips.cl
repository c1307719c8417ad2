// weir-barriers 1
// rule: After the trips on which all reach a barrier, some work-items may make more that skip it.
// global: 11
// local: 11
// buffer: int[11]
// expect: 202 303 404 505 206 307 408 509 210 300 401
// scalar: int 2

// Gives each work-item the value of the next.
#define PASS_ON(value)                                                                             \
  do {                                                                                             \
    ring[lid] = value;                                                                             \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    value = ring[(lid + 1) % get_local_size(0)];                                                   \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
  } while (0)

kernel void test(global int *out, int common) {
  local int ring[11];
  int lid = get_local_id(0), value = lid;
  for (int i = 0; i < common + lid % 4; i++) {
    if (i < common)
      PASS_ON(value);
    value += 100;
  }
  out[get_global_id(0)] = value;
}
