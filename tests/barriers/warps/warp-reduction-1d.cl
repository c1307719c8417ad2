// weir-barriers 1
// rule: With warps in step, the last six steps of a reduction need no barrier.
// basis: weir
// global: 256
// local: 128
// buffer: int[2]
// expect: 8128 8256

kernel void test(global int *out) {
  volatile local int s[128];
  int me = get_local_id(0);
  s[me] = me + get_group_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (me < 64)
    s[me] += s[me + 64];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (me < 32)
    for (int step = 32; step > 0; step /= 2)
      s[me] += s[me + step];
  if (me == 0)
    out[get_group_id(0)] = s[0];
}
