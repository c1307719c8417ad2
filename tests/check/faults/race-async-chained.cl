// weir-barriers 1
// rule: One copy takes what another has yet to bring.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32
// buffer: int[64] 0..63

kernel void test(global int *out, global const int *in) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int tile[16];
  event_t copied = async_work_group_copy(tile, in, 16, 0);
  event_t shared = 0;
  if (FAULTY)
    shared = copied;
  else
    wait_group_events(1, &copied);
  global int *own = out + gid - lid;
  copied = async_work_group_copy(own, tile, 16, shared); // race: reads local tile[
  wait_group_events(1, &copied);
}
