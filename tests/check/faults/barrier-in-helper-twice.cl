// weir-barriers 1
// rule: Two calls of one function are two barriers.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

int meet(int value) {
  barrier(CLK_LOCAL_MEM_FENCE); // barrier: waits
  return value;
}

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  if (lid < (FAULTY ? 4 : 0))
    out[gid] = meet(1);
  else
    out[gid] = meet(2);
}
