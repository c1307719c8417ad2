// c = a b, in tiles of 64 x 64; each work-item keeps 4 x 4 sums in registers.
#define TILE 64
#define DEPTH 16
#define SHARE 4
#define SIDE (TILE / SHARE)
__attribute__((reqd_work_group_size(SIDE, SIDE, 1))) kernel void
register_matmul(global const float *restrict a, global const float *restrict b, global float *c,
                int n) {
  local float a_tile[TILE][DEPTH], b_tile[DEPTH][TILE];
  int x = get_local_id(0), y = get_local_id(1);
  int left = get_group_id(0) * TILE, top = get_group_id(1) * TILE;
  float sums[SHARE][SHARE] = {{0}};
  for (int start = 0; start < n; start += DEPTH) {
    for (int i = 0; i < SHARE; i++) {
      a_tile[y + i * SIDE][x] = a[(top + y + i * SIDE) * n + start + x];
      b_tile[y][x + i * SIDE] = b[(start + y) * n + left + x + i * SIDE];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int k = 0; k < DEPTH; k++) {
      float from_b[SHARE];
      for (int j = 0; j < SHARE; j++)
        from_b[j] = b_tile[k][x + j * SIDE];
      for (int i = 0; i < SHARE; i++) {
        float from_a = a_tile[y + i * SIDE][k];
        for (int j = 0; j < SHARE; j++)
          sums[i][j] += from_a * from_b[j];
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int i = 0; i < SHARE; i++)
    for (int j = 0; j < SHARE; j++)
      c[(top + y + i * SIDE) * n + left + x + j * SIDE] = sums[i][j];
}
