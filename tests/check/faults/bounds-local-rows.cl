// weir-barriers 1
// rule: A halo is one row short.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0);
  local int tile[4][4];
  tile[lid / 4 + FAULTY][lid % 4] = lid; // bounds: writes local tile[4][
}
