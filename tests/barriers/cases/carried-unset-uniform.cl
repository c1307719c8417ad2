// weir-barriers 1
// rule: A variable that is never set may cross a barrier, if no work-item then uses it.
// global: 64
// local: 64
// buffer: int[192]
// expect: 0*64 1*64 0*64
// buffer: int[64] 1..64
// buffer: int[64] 100..163
// scalar: int 3

kernel void test(global int *out, global const int *in, global const int *by, int n) {
  int g = get_global_id(0), v;
  if (n > 5)
    v = in[0] / n;
  if (g < n + 10)
    out[g] = in[g] / (by[g] + 1);
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[64 + g] = in[g] > 2000 ? v * 3 + 1 : 1;
}
