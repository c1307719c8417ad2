// weir-barriers 1
// rule: A barrier joins a three-dimensional group of odd sizes, in a range with offsets.
// offset: 1 2 3
// global: 10 6 2
// local: 5 3 2
// buffer: int[120]
// expect: 40405..40401:-1 40410..40406:-1 40305..40301:-1 40310..40306:-1 40205..40201:-1
//   40210..40206:-1 40705..40701:-1 40710..40706:-1 40605..40601:-1 40610..40606:-1 40505..40501:-1
//   40510..40506:-1 30405..30401:-1 30410..30406:-1 30305..30301:-1 30310..30306:-1 30205..30201:-1
//   30210..30206:-1 30705..30701:-1 30710..30706:-1 30605..30601:-1 30610..30606:-1 30505..30501:-1
//   30510..30506:-1

kernel void test(global int *out) {
  local int cube[2][3][5];
  int x = get_local_id(0), y = get_local_id(1), z = get_local_id(2);
  int gx = get_global_id(0), gy = get_global_id(1), gz = get_global_id(2);
  cube[z][y][x] = gz * 10000 + gy * 100 + gx;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[((gz - 3) * 6 + gy - 2) * 10 + gx - 1] = cube[1 - z][2 - y][4 - x];
}
