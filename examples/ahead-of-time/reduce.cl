/* Each work-group sums its part of `values` in a tree, with a barrier between the levels. */
__attribute__((reqd_work_group_size(256, 1, 1)))
kernel void reduce(global const uint *values, global uint *sums) {
  local uint part[256];
  uint me = get_local_id(0);
  part[me] = values[get_global_id(0)];
  for (uint half_size = 128; half_size > 0; half_size /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < half_size)
      part[me] += part[me + half_size];
  }
  if (me == 0)
    sums[get_group_id(0)] = part[0];
}
