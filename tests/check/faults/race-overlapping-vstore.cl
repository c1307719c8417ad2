// weir-barriers 1
// rule: Vector stores overlap by one element.
// global: 32
// local: 16
// buffer: int[128]
// expect: _*128

kernel void test(global int *out) {
  int gid = get_global_id(0);
  vstore4((int4)(gid + 1), 0, out + gid * (FAULTY ? 3 : 4)); // race: writes global out[
}
