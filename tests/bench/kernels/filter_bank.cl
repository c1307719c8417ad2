// Runs sixteen filters over a signal, in groups of 16 x 4. Each work-item keeps sixteen sums, so
// two rows of work-items at once overflow the registers.
#define FILTERS 16
#define ROWS 4
#define STAGED 16
kernel void filter_bank(global const float *signal, global const float *taps, global float *bands,
                        int length) {
  local float staged[STAGED][FILTERS];
  int x = get_local_id(0), y = get_local_id(1);
  int at = get_global_id(1) * FILTERS + x, samples = get_global_size(1) * FILTERS;
  float sums[FILTERS] = {0};
  for (int first = 0; first < length; first += STAGED) {
    for (int tap = y; tap < STAGED; tap += ROWS)
      staged[tap][x] = taps[(first + tap) * FILTERS + x];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int tap = 0; tap < STAGED; tap++) {
      float sample = signal[at + first + tap];
#pragma unroll
      for (int filter = 0; filter < FILTERS; filter++)
        sums[filter] += staged[tap][filter] * sample;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  for (int filter = 0; filter < FILTERS; filter++)
    bands[filter * samples + at] = sums[filter];
}
