// weir-barriers 1
// rule: A wait releases its events.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  local int tile[16];
  global int *part = out + 16 * get_group_id(0);
  event_t in = async_work_group_copy(tile, part, 16, 0);
  wait_group_events(1, &in);
  event_t back = async_work_group_copy(part, tile, 16, 0);
  event_t last[1] = {back};
  if (FAULTY)
    last[0] = in;
  wait_group_events(1, last); // barrier: belongs to no async copy under way
}
