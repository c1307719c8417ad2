// weir-barriers 1
// rule: A whole struct is copied to beyond a buffer.
// global: 32
// local: 16
// buffer: int[256]
// expect: _*256

typedef struct {
  int words[64];
} record;

kernel void test(global int *out) {
  int gid = get_global_id(0);
  record made = {{gid}};
  if (gid < 4 + FAULTY)
    ((global record *)out)[gid] = made; // bounds: writes global out[4], past the end of its 4
}
