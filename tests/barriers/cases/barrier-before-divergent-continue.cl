// weir-barriers 1
// rule: Some work-items may skip the rest of a trip once they have passed its barriers.
// global: 11
// local: 11
// buffer: int[11]
// expect: 303 4 305 6 307 8 309 10 300 101 102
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
    PASS_ON(value);
    if ((lid + i) % 2)
      continue;
    value += 100;
  }
  out[get_global_id(0)] = value;
}
