// weir-barriers 1
// rule: A vector is written at an odd offset, which its type must allow.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

typedef int2 loose_pair __attribute__((aligned(4)));

kernel void test(global int *out) {
  int gid = get_global_id(0);
  if (gid == 0 && FAULTY)
    *(global int2 *)(out + 3) = 7; // access: writes global out[3] at byte 12
  else if (gid == 0)
    *(global loose_pair *)(out + 3) = 7;
}
