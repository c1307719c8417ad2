// A sparse matrix times a vector, with a team of 32 work-items for each row.
#define TEAM 32
kernel void sparse_teams(global const uint *starts, global const uint *columns,
                         global const float *values, global const float *x, global float *y,
                         int rows) {
  local float partial[128];
  int lid = get_local_id(0), member = lid % TEAM, row = get_global_id(0) / TEAM;
  float sum = 0;
  if (row < rows)
    for (uint i = starts[row] + member; i < starts[row + 1]; i += TEAM)
      sum += values[i] * x[columns[i]];
  partial[lid] = sum;
  for (int reach = TEAM / 2; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (member < reach)
      partial[lid] += partial[lid + reach];
  }
  if (member == 0 && row < rows)
    y[row] = partial[lid];
}
