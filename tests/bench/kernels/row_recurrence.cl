// A recursive filter along each row, in place. Rows are 4 KiB apart, so they share a cache set.
#define PITCH 1024
kernel void row_recurrence(global float *samples, global const float *feedback) {
  int row = get_global_id(0);
  for (int x = 1; x < PITCH; x++)
    samples[row * PITCH + x] += feedback[row * PITCH + x] * samples[row * PITCH + x - 1];
}
