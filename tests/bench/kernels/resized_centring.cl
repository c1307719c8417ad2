// Centres and weights each row of a table. Memory runs along y. It is timed in groups of 16 x 16,
// after a launch that left the local size to the platform.
kernel void resized_centring(global float *table, global const float *means,
                             global const float *weights, int width) {
  int line = get_global_id(0), at = get_global_id(1);
  table[line * width + at] = (table[line * width + at] - means[line]) * weights[at];
}
