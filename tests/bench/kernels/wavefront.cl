// The edit distance of two strings of 64 letters for each group, one anti-diagonal at a time.
#define LENGTH 64
kernel void wavefront(global const uchar *left, global const uchar *top, global int *distances) {
  local int cost[LENGTH + 1][LENGTH + 1];
  local uchar across[LENGTH];
  int row = get_local_id(0);
  uchar letter = left[get_global_id(0)];
  across[row] = top[get_global_id(0)];
  cost[0][row + 1] = cost[row + 1][0] = row + 1;
  if (row == 0)
    cost[0][0] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int diagonal = 0; diagonal < 2 * LENGTH - 1; diagonal++) {
    int column = diagonal - row;
    if (column >= 0 && column < LENGTH)
      cost[row + 1][column + 1] = min(cost[row][column] + (letter != across[column]),
                                      min(cost[row][column + 1], cost[row + 1][column]) + 1);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (row == 0)
    distances[get_group_id(0)] = cost[LENGTH][LENGTH];
}
