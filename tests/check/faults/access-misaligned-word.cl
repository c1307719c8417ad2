// weir-barriers 1
// rule: A word is read from a stream of bytes, which only a packed struct may.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: int[64] 0..63

struct __attribute__((packed)) loose {
  int word;
};

kernel void test(global int *out, global const int *in) {
  int gid = get_global_id(0);
  global const char *bytes = (global const char *)in + gid;
  if (FAULTY)
    out[gid] = *(global const int *)bytes; // access: not aligned to 4 bytes
  else
    out[gid] = ((global const struct loose *)bytes)->word;
}
