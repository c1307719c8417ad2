// The exclusive scan of each block of 1024, a group's width at a time, by the built-in collectives.
kernel void work_group_scan(global const uint *in, global uint *out) {
  uint carried = 0, size = get_local_size(0);
  for (uint i = get_local_id(0); i < 1024; i += size) {
    uint at = get_group_id(0) * 1024 + i, value = in[at];
    uint before = carried + work_group_scan_exclusive_add(value);
    out[at] = before;
    carried = work_group_broadcast(before + value, size - 1);
  }
}
