// weir-barriers 1
// rule: A loop may go on until a flag in local memory says that every work-item is done.
// global: 13
// local: 13
// buffer: int[13]
// expect: 4*13

kernel void test(global int *out) {
  local int is_busy;
  int lid = get_local_id(0), left = lid, trips = 0;
  do {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid == 0)
      is_busy = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    left /= 2;
    if (left)
      atomic_or(&is_busy, 1);
    trips++;
    barrier(CLK_LOCAL_MEM_FENCE);
  } while (is_busy);
  out[lid] = trips;
}
