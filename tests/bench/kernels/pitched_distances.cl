// The work of stored_distances with the sum in a register, and a pitch that is a constant.
#define FEATURES 512
kernel void pitched_distances(global const float *points, global float *distances) {
  int from = get_global_id(1), to = get_global_id(0), count = get_global_size(0);
  float squared = 0;
  for (int feature = 0; feature < FEATURES; feature++) {
    float apart = points[from * FEATURES + feature] - points[to * FEATURES + feature];
    squared += apart * apart;
  }
  distances[from * count + to] += squared;
}
