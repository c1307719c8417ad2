// A kernel density estimate: a loop whose work is exp.
kernel void density_estimate(global const float *places, constant float *samples,
                             global float *density, int count) {
  float place = places[get_global_id(0)], total = 0;
  for (int sample = 0; sample < count; sample++) {
    float apart = place - samples[sample];
    total += exp(-8 * apart * apart);
  }
  density[get_global_id(0)] = total / count;
}
