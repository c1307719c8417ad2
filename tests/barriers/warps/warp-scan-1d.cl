// weir-barriers 1
// rule: With warps in step, a scan inside a warp needs no barrier.
// basis: weir
// global: 128
// local: 128
// buffer: int[128]
// expect: 1..32 1..32 1..32 1..32

kernel void test(global int *out) {
  local int s[128];
  int me = get_local_id(0);
  s[me] = 1;
  for (int step = 1; step < 32; step *= 2)
    if (me % 32 >= step)
      s[me] += s[me - step];
  out[me] = s[me];
}
