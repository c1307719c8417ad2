// Scales rows of different lengths. The range fits the longest, so most work-items return at once,
// on a bound that they load.
kernel void ragged_scale(constant int *offsets, global const float *values,
                         global const float *factors, global float *scaled) {
  int row = get_group_id(1), column = get_global_id(0);
  int at = offsets[row] + column;
  if (at >= offsets[row + 1])
    return;
  scaled[at] = factors[row] * values[at];
}
