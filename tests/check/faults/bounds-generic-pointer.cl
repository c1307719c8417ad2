// weir-barriers 1
// rule: A generic pointer keeps the bounds of the memory that it points to.
// options: -cl-std=CL3.0
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0);
  local int tile[16];
  int own[2];
  int *to = lid % 2 ? (int *)&tile[lid] : (int *)own;
  to[lid == 4 ? 1 + FAULTY : 0] = lid; // bounds: writes private own[2]
}
