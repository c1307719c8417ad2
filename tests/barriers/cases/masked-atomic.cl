// weir-barriers 1
// rule: Only the work-items that take a branch do its atomic operations, and each gets a ticket of
//   its own.
// global: 27
// local: 27
// buffer: int[2]
// expect: 9 204

kernel void test(global int *out) {
  local int tickets;
  if (get_local_id(0) == 0)
    tickets = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) % 3 == 0) {
    int ticket = atomic_inc(&tickets);
    atomic_add(&out[1], ticket * ticket);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0)
    out[0] = tickets;
}
