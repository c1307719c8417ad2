// weir-barriers 1
// rule: The whole group may skip a trip of a loop with barriers, or leave it early.
// global: 11
// local: 11
// buffer: int[11]
// expect: 23..30 20 21 22
// scalar: int 1
// scalar: int 3

// Gives each work-item the value of the next.
#define PASS_ON(value)                                                                             \
  do {                                                                                             \
    ring[lid] = value;                                                                             \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    value = ring[(lid + 1) % get_local_size(0)];                                                   \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
  } while (0)

kernel void test(global int *out, int skipped, int last) {
  local int ring[11];
  int lid = get_local_id(0), value = lid;
  for (int i = 0;; i++) {
    if (i == skipped)
      continue;
    PASS_ON(value);
    if (i == last)
      break;
    value += 10 * i;
  }
  out[get_global_id(0)] = value;
}
