// A sparse matrix times a vector, with one work-item for each short row.
kernel void sparse_rows(global const uint *starts, global const uint *columns,
                        global const float *values, global const float *x, global float *y,
                        int rows) {
  int row = get_global_id(0);
  if (row >= rows)
    return;
  float sum = 0;
  for (uint i = starts[row]; i < starts[row + 1]; i++)
    sum += values[i] * x[columns[i]];
  y[row] = sum;
}
