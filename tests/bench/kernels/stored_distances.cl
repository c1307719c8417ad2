// Adds the squared distance of each pair of points to a table, which stays in memory all the while.
kernel void stored_distances(global const float *points, global float *distances, int features) {
  int from = get_global_id(1), to = get_global_id(0), count = get_global_size(0);
  for (int feature = 0; feature < features; feature++) {
    float apart = points[from * features + feature] - points[to * features + feature];
    distances[from * count + to] += apart * apart;
  }
}
