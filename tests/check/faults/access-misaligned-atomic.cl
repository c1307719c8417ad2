// weir-barriers 1
// rule: A counter of 64 bits follows a header of 32.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  atom_inc((global long *)(out + 2 - FAULTY)); // access: atomically updates global out[1]
}
