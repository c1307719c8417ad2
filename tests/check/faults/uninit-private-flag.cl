// weir-barriers 1
// rule: A flag that is only ever set decides a branch.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: int[64] 0..63

kernel void test(global int *out, global const int *in) {
  int gid = get_global_id(0);
  bool found;
  if (!FAULTY)
    found = false;
  for (int i = 0; i < 8; i++)
    if (in[i] == gid)
      found = true;
  int bonus = found * 2; // uninit: reads private found
  if (bonus)             // note: branches
    out[gid] = 1;
}
