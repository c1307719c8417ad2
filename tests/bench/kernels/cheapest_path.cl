// The cheapest way down a grid, one row a step. Groups overlap by as many columns as there are
// steps, and the columns that a group knows shrink with each.
kernel void cheapest_path(global const uint *costs, global uint *totals, int width, int steps) {
  local uint above[256];
  int lid = get_local_id(0), size = get_local_size(0);
  int x = get_group_id(0) * (size - 2 * steps) - steps + lid;
  bool is_inside = x >= 0 && x < width;
  uint total = is_inside ? costs[x] : UINT_MAX;
  for (int step = 1; step <= steps; step++) {
    above[lid] = total;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (is_inside && lid >= step && lid < size - step)
      total = min(above[lid], min(above[lid - 1], above[lid + 1])) + costs[step * width + x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (is_inside && lid >= steps && lid < size - steps)
    totals[x] = total;
}
