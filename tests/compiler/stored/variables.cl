/* Program-scope variables of each kind. The binaries beside this file were made of it. */
constant int table[] = {10, 20, 30};
global int count = 3;
global int *constant counter = &count;
global struct {
  char tag;
  constant int *entry;
  float3 weights;
} state = {1, &table[1], (float3)(1, 2, 5)};
global int zeros[1000];

kernel void change(global int *out) {
  local int step;
  if (get_local_id(0) == 0)
    step = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 3) {
    *counter += step;
    state.entry += step;
    zeros[999] = 7;
  }
  out[get_local_id(0)] = 0;
}

kernel void look(global int *out) {
  int seen[] = {count, *state.entry, (int)state.weights.z + zeros[999],
                state.entry - table == count - 2};
  out[get_local_id(0)] = seen[get_local_id(0)];
}
