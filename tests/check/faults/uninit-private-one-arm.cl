// weir-barriers 1
// rule: A variable gets a value on only one arm of a branch.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int gid = get_global_id(0);
  int best;
  if (gid != 21)
    best = gid;
  else if (!FAULTY)
    best = 0;
  out[gid] = best; // uninit: work-item 5 of group 1 reads private best
}
