// A filter of 17 taps along each row, from a tile with clamped edges. Groups are 32 x 8.
#define RADIUS 8
kernel void row_filter(global const float *in, constant float *taps, global float *out, int width) {
  local float tile[8][32 + 2 * RADIUS];
  int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * 32 - RADIUS;
  global const float *row = in + get_global_id(1) * width;
  for (int i = x; i < 32 + 2 * RADIUS; i += 32)
    tile[y][i] = row[clamp(left + i, 0, width - 1)];
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = 0;
  for (int k = 0; k <= 2 * RADIUS; k++)
    sum += taps[k] * tile[y][x + k];
  out[get_global_id(1) * width + get_global_id(0)] = sum;
}
