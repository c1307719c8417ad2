// weir-barriers 1
// rule: Work-items that wait at a barrier keep what they loaded, while others skip it, load again
//   on a further trip and return.
// basis: weir
// global: 32
// local: 32
// buffer: int[32]
// expect: 123*32
// scalar: int 3

kernel void test(global int *out, int trips) {
  local int turn;
  int lid = get_local_id(0), digits = 0;
  if (lid == 0)
    turn = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = 0; i < trips; i++) {
    int seen = turn;
    if (i < trips - 1) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (lid == 0)
        turn = seen + 1;
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i == trips - 2 && lid < 4)
      barrier(CLK_LOCAL_MEM_FENCE);
    digits = 10 * digits + seen;
  }
  out[lid] = digits;
}
