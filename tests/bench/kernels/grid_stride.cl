// A cubic of each element, by a fixed number of work-items that stride through the array.
kernel void grid_stride(global const float *in, global float *out, int n) {
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
    float x = in[i];
    out[i] = ((0.5f * x + 2) * x - 3) * x + 1;
  }
}
