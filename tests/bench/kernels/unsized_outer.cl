// Adds an outer product to a matrix. Memory runs along y, and the platform picks the local size.
kernel void unsized_outer(global float *matrix, global const float *left, global const float *right,
                          int width) {
  int line = get_global_id(0), at = get_global_id(1);
  matrix[line * width + at] += left[line] * right[at];
}
