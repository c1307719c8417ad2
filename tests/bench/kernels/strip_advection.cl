// Upwind advection within each tile of 14 x 3, with nothing flowing in. Neither side of the group
// is a power of two.
#define WIDTH 14
#define HEIGHT 3
kernel void strip_advection(global const float *in, global float *out, int steps) {
  local float padded[HEIGHT + 1][WIDTH + 1];
  int x = get_local_id(0), y = get_local_id(1);
  int at = get_global_id(1) * get_global_size(0) + get_global_id(0);
  float level = in[at];
  if (x == 0)
    padded[y + 1][0] = 0;
  if (y == 0)
    padded[0][x + 1] = 0;
  for (int step = 0; step < steps; step++) {
    padded[y + 1][x + 1] = level;
    barrier(CLK_LOCAL_MEM_FENCE);
    level = 0.8125f * level + 0.125f * padded[y + 1][x] + 0.0625f * padded[y][x + 1];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[at] = level;
}
