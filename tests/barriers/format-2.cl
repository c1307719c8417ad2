// weir-barriers 2
// rule: A case stored in format 2, with each key that it adds. Do not change it: each later release
//   must run it.
// guard: after
// global: 4
// local: 2
// buffer: int[4] 1..4
// expect: 4 6 8 10
// alias: 0
// scalar: int 0
// launch: 2
// global: 3
// local: 3
// buffer: int[3] 1..3
// buffer: int[3]
// expect: 5 7 9
// scalar: int 0

kernel void test(global const int *in, global int *out, int shift) {
  int gid = get_global_id(0);
  out[gid] = 2 * in[gid + shift] + get_local_size(0);
}
