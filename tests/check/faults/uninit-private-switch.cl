// weir-barriers 1
// rule: A switch with no default leaves its result unset.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int gid = get_global_id(0);
  int step;
  switch (gid % 3) {
  case 0:
    step = 1;
    break;
  case 1:
    step = 2;
    break;
  case 2 + FAULTY:
    step = 3;
  }
  out[gid] = 0;
  for (int i = 0; i < step; i++) // uninit: reads private step
    out[gid]++;
}
