// Evaluates a polynomial of the group's at several points for each work-item. The points and the
// values are private arrays, indexed at run time and first written in a loop that certainly runs.
#define GROUP 64
#define MOST_POINTS 12
kernel void private_horner(global const float *points, global const float *coefficients,
                           global float *sums, int count) {
  local float terms[GROUP];
  float xs[MOST_POINTS], values[MOST_POINTS];
  int item = get_global_id(0), loaded = 0;
  do {
    xs[loaded] = points[loaded * get_global_size(0) + item];
    values[loaded] = 0;
  } while (++loaded < count);
  terms[get_local_id(0)] = coefficients[item];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int term = 0; term < GROUP; term++)
    for (int point = 0; point < count; point++)
      values[point] = values[point] * xs[point] + terms[term];
  float sum = 0;
  for (int point = 0; point < count; point++)
    sum += values[point];
  sums[item] = sum;
}
