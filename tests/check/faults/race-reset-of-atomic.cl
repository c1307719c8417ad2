// weir-barriers 1
// rule: A counter is reset with no barrier before the atomic updates.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0);
  local int tile[16];
  tile[lid] = lid;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lid == 0)
    tile[5] = 0;
  if (!FAULTY)
    barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&tile[5], lid); // race: atomically updates local tile[5]
}
