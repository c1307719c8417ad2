/* The mean of each value and its two neighbours. A group first reads its tile into local memory. */
#define TILE 64

__attribute__((reqd_work_group_size(TILE, 1, 1)))
kernel void blur(global const int *in, global int *out) {
  local int tile[TILE + 2];
  int me = get_local_id(0);
  int first = get_group_id(0) * TILE;
  for (int i = me; i < TILE + 2; i += TILE)
    tile[i] = in[clamp(first + i - 1, 0, (int)get_global_size(0) - 1)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[first + me] = (tile[me] + tile[me + 1] + tile[me + 2]) / 3;
}
