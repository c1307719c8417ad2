// weir-barriers 1
// rule: A store that nothing reads, at a constant index, is still checked.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int gid = get_global_id(0);
  int unused[4];
  unused[3 + FAULTY] = gid; // bounds: writes private unused[4]
}
