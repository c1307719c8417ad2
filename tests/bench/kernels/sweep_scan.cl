// The exclusive scan of each block, by an up-sweep and a down-sweep; two elements a work-item.
kernel void sweep_scan(global const uint *in, global uint *out, local uint *sums) {
  uint lid = get_local_id(0), count = 2 * get_local_size(0), base = get_group_id(0) * count;
  sums[2 * lid] = in[base + 2 * lid];
  sums[2 * lid + 1] = in[base + 2 * lid + 1];
  uint spacing = 1;
  for (uint active = count >> 1; active > 0; active >>= 1) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid < active)
      sums[spacing * (2 * lid + 2) - 1] += sums[spacing * (2 * lid + 1) - 1];
    spacing <<= 1;
  }
  if (lid == 0)
    sums[count - 1] = 0;
  for (uint active = 1; active < count; active <<= 1) {
    spacing >>= 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lid < active) {
      uint left = spacing * (2 * lid + 1) - 1, right = spacing * (2 * lid + 2) - 1;
      uint carried = sums[left];
      sums[left] = sums[right];
      sums[right] += carried;
    }
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[base + 2 * lid] = sums[2 * lid];
  out[base + 2 * lid + 1] = sums[2 * lid + 1];
}
