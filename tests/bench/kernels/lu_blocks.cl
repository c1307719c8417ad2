// The LU factors of a 16 x 16 matrix for each group, without pivoting.
#define SIDE 16
kernel void lu_blocks(global const float *in, global float *out) {
  local float a[SIDE][SIDE];
  int x = get_local_id(0), y = get_local_id(1), at = get_global_id(1) * SIDE + x;
  a[y][x] = in[at];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int k = 0; k < SIDE - 1; k++) {
    if (x == k && y > k)
      a[y][k] /= a[k][k];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x > k && y > k)
      a[y][x] -= a[y][k] * a[k][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[at] = a[y][x];
}
