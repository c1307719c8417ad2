// The cosine transform of each 8 x 8 block of a picture: rows, then columns.
kernel void block_dct(global const float *in, constant float *basis, global float *out, int width) {
  local float block[8][8], rows[8][8];
  int x = get_local_id(0), y = get_local_id(1), at = get_global_id(1) * width + get_global_id(0);
  block[y][x] = in[at];
  barrier(CLK_LOCAL_MEM_FENCE);
  float sum = 0;
  for (int k = 0; k < 8; k++)
    sum += block[y][k] * basis[k * 8 + x];
  rows[y][x] = sum;
  barrier(CLK_LOCAL_MEM_FENCE);
  sum = 0;
  for (int k = 0; k < 8; k++)
    sum += rows[k][x] * basis[k * 8 + y];
  out[at] = sum;
}
