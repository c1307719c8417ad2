// weir-barriers 1
// rule: The least int is divided by -1.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: int[64] 0..63

kernel void test(global int *out, global const int *in) {
  int lid = get_local_id(0), gid = get_global_id(0);
  int least = INT_MIN + !FAULTY + lid;
  out[gid] = least / -in[1]; // arithmetic: divides the least value of its type by -1
}
