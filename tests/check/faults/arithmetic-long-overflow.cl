// weir-barriers 1
// rule: The least long is divided by -1, though the least int may be as a long.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: int[64] 0..63

kernel void test(global int *out, global const int *in) {
  int gid = get_global_id(0);
  long least = FAULTY ? LONG_MIN : INT_MIN;
  long quotient = least / -in[1]; // arithmetic: by -1
  if (quotient > 0)               // note: branches
    out[gid] = 1;
}
