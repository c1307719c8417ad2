// weir-barriers 1
// rule: Work-items beyond the end return before a barrier.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// scalar: int 29

kernel void test(global int *out, int n) {
  int lid = get_local_id(0), gid = get_global_id(0);
  if (gid >= n && FAULTY)
    return;
  barrier(CLK_LOCAL_MEM_FENCE); // barrier: of group 1 waits
  if (gid < n)
    out[gid] = lid;
}
