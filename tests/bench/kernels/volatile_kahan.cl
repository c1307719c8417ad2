// Kahan's sum of each column. The sum and its error are a volatile vector, as programs write them
// to keep a compiler from cancelling the error.
kernel void volatile_kahan(global const float *table, global float *totals, int height) {
  int column = get_global_id(0), width = get_global_size(0);
  volatile float2 running = (float2)(0, 0);
  for (int row = 0; row < height; row++) {
    float2 before = running;
    float addend = table[row * width + column] - before.y, after = before.x + addend;
    running = (float2)(after, (after - before.x) - addend);
  }
  totals[column] = running.x;
}
