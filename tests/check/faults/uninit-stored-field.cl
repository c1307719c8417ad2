// weir-barriers 1
// rule: Padding and an idle array may be stored, but an unset field may not.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

struct hit {
  char kind;
  int distance, spare[2];
};

kernel void test(global int *out) {
  int gid = get_global_id(0);
  struct hit hit;
  hit.kind = 1;
  if (!FAULTY)
    hit.distance = 2;
  if (gid < 8)
    ((global struct hit *)out)[gid] = hit; // uninit: reads private hit
}
