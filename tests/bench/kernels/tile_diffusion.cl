// Diffusion within each tile of 8 x 8, whose edges wrap around. A row does not fill a vector.
#define SIDE 8
kernel void tile_diffusion(global const float *in, global float *out, int steps) {
  local float tile[SIDE][SIDE];
  int x = get_local_id(0), y = get_local_id(1);
  int at = get_global_id(1) * get_global_size(0) + get_global_id(0);
  float level = in[at];
  for (int step = 0; step < steps; step++) {
    tile[y][x] = level;
    barrier(CLK_LOCAL_MEM_FENCE);
    level = 0.75f * level + 0.125f * (tile[y][(x + 1) % SIDE] + tile[(y + 1) % SIDE][x]);
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[at] = level;
}
