// weir-barriers 1
// rule: The first group resets a counter that other groups update.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int gid = get_global_id(0);
  if (gid == 0 && FAULTY)
    out[0] = 0;
  barrier(CLK_GLOBAL_MEM_FENCE);
  atomic_inc(out); // race: of group 1 atomically updates global out[0]
}
