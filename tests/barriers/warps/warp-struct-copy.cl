// weir-barriers 1
// rule: With warps in step, a warp reads all its structs before it writes any.
// basis: weir
// global: 32
// local: 32
// buffer: int[32]
// expect: 31 0..30

typedef struct { int key, value; } pair;

kernel void test(global int *out) {
  volatile local pair s[32];
  int l = get_local_id(0);
  s[l].value = l;
  s[l] = s[(l + 31) % 32];
  out[l] = s[l].value;
}
