// weir-barriers 1
// rule: A function that is called under `lid == 5` sees the caller's ids, also beside a row walk.
// global: 16
// local: 16
// buffer: int[128] 1*128
// buffer: int[16]
// expect: 8 108 208 308 408 1009 608 708 808 908 1008 1108 1208 1308 1408 1508
// scalar: int 8

/* The large array keeps this a call. */
int with_id(int x) {
  int table[20000];
  table[x % 20000] = x;
  table[(x * 7 + 1) % 20000] = x;
  return table[x % 20000] + 100 * get_local_id(0);
}

kernel void test(global const int *in, global int *out, int n) {
  int lid = get_local_id(0), sum = 0;
  for (int k = 0; k < n; k++)
    sum += in[lid * n + k];
  out[lid] = with_id(sum);
  if (lid == 5)
    out[lid] += with_id(1);
}
