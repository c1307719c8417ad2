// weir-barriers 1
// rule: After wait_group_events every work-item sees the whole of a copy.
// global: 6
// local: 6
// buffer: int[20] 50..69
// buffer: int[6]
// expect: 69..54:-3

kernel void test(global const int *in, global int *out) {
  local int tile[20];
  event_t copied = async_work_group_copy(tile, in, 20, 0);
  wait_group_events(1, &copied);
  out[get_local_id(0)] = tile[19 - 3 * get_local_id(0)];
}
