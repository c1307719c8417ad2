// weir-barriers 1
// rule: Two work-items write different values to one variable.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int winner;
  if (lid == 3 || (FAULTY && lid == 9))
    winner = lid; // race: writes local winner
  barrier(CLK_LOCAL_MEM_FENCE);
  out[gid] = winner;
}
