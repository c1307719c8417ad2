// weir-barriers 1
// rule: A work-item's own store is not forwarded across a barrier after which another overwrote it.
// global: 9
// local: 9
// buffer: int[9]
// expect: 42*9
// scratch: int[9]

static int settle(local int *restrict slots, int lid) {
  slots[lid] = lid;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lid == 4)
    for (int i = 0; i < 9; i++)
      slots[i] = 42;
  barrier(CLK_LOCAL_MEM_FENCE);
  return slots[lid];
}

kernel void test(global int *out, local int *restrict slots) {
  out[get_local_id(0)] = settle(slots, get_local_id(0));
}
