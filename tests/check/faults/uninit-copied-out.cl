// weir-barriers 1
// rule: An async copy takes more of a tile than has been written.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int tile[16];
  if (lid < 12)
    tile[lid] = gid;
  barrier(CLK_LOCAL_MEM_FENCE);
  event_t copied = async_work_group_copy(out + gid - lid, tile, 12 + FAULTY, 0); // uninit: tile[12]
  wait_group_events(1, &copied);
}
