// weir-barriers 1
// rule: An atomic counter is never set to zero.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0);
  local int count;
  if (lid == 0 && !FAULTY)
    count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&count); // uninit: atomically updates local count
}
