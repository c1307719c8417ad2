// One step of k-means: each point finds its nearest centre, and the group counts the choices.
#define CENTRES 32
#define FEATURES 8
kernel void nearest_centre(global const float *points, global const float *centres,
                           global uint *counts, int n) {
  local float shared[CENTRES * FEATURES];
  local uint members[CENTRES];
  int lid = get_local_id(0), gid = get_global_id(0);
  for (int i = lid; i < CENTRES * FEATURES; i += get_local_size(0))
    shared[i] = centres[i];
  if (lid < CENTRES)
    members[lid] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (gid < n) {
    float least = FLT_MAX;
    int nearest = 0;
    for (int centre = 0; centre < CENTRES; centre++) {
      float squared = 0;
      for (int f = 0; f < FEATURES; f++) {
        float difference = points[f * n + gid] - shared[centre * FEATURES + f];
        squared += difference * difference;
      }
      if (squared < least) {
        least = squared;
        nearest = centre;
      }
    }
    atomic_inc(&members[nearest]);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lid < CENTRES)
    counts[get_group_id(0) * CENTRES + lid] = members[lid];
}
