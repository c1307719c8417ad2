// weir-barriers 1
// rule: An index leaves a record's array, though a pointer may stand at its end.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: int[64] 0..63

struct record {
  int values[3], key;
};

kernel void test(global int *out, global const int *in) {
  int lid = get_local_id(0), gid = get_global_id(0);
  global const struct record *record = (global const struct record *)in + lid % 8;
  global const int *end = &record->values[3];
  out[gid] = FAULTY ? record->values[lid % 4] : end[-1]; // bounds: inner array of 3
}
