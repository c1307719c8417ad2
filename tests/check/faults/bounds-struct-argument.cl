// weir-barriers 1
// rule: An array in a struct argument is read past the struct's end.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// scalar: int[3] 1 2 3

typedef struct {
  int sizes[3];
} shape;

kernel void test(global int *out, shape given) {
  int gid = get_global_id(0);
  out[gid] = given.sizes[gid % (3 + FAULTY)]; // bounds: reads private given
}
