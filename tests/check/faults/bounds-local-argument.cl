// weir-barriers 1
// rule: The host gives too little local memory.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// scratch: long[12]

kernel void test(global int *out, local long *scratch) {
  int lid = get_local_id(0);
  if (lid < 12 || FAULTY)
    scratch[lid] = lid; // bounds: writes local scratch[1
}
