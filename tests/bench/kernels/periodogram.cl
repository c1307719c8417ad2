// The power at each frequency of unevenly timed samples: the sine and cosine of one angle in a loop.
kernel void periodogram(global const float *frequencies, constant float2 *samples,
                        global float *power, int count) {
  float radians = 256 * frequencies[get_global_id(0)], even = 0, odd = 0;
  for (int sample = 0; sample < count; sample++) {
    float time = samples[sample].x, level = samples[sample].y;
    even += level * cos(radians * time);
    odd += level * sin(radians * time);
  }
  power[get_global_id(0)] = (even * even + odd * odd) / count;
}
