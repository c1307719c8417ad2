// weir-barriers 1
// rule: All work-items must wait for the same copies.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  local int low[8], high[8];
  global int *part = out + 16 * get_group_id(0);
  event_t first = async_work_group_copy(low, part, 8, 0);
  event_t second = async_work_group_copy(high, part + 8, 8, 0);
  event_t both[2] = {first, second};
  int own = FAULTY ? get_local_id(0) / 8 : 0;
  wait_group_events(FAULTY ? 1 : 2, both + own); // barrier: waits for other async copies
}
