// One Jacobi step with fixed borders, in groups of 8 x 8.
kernel void heat_step(global const float *in, global float *out, int width, int height) {
  int x = get_global_id(0), y = get_global_id(1), at = y * width + x;
  if (x == 0 || y == 0 || x == width - 1 || y == height - 1)
    out[at] = in[at];
  else
    out[at] = 0.25f * (in[at - 1] + in[at + 1] + in[at - width] + in[at + width]);
}
