// weir-barriers 1
// rule: An unset value is printed.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int gid = get_global_id(0);
  int total;
  if (!FAULTY)
    total = 0;
  if (gid == 0)
    printf("%.0d", total); // uninit: reads private total
}
