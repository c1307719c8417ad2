// Sorts each block by merging: a key finds its rank in the neighbouring run by binary search.
kernel void merge_sort(global const uint *in, global uint *out, local uint *keys) {
  int lid = get_local_id(0), size = get_local_size(0);
  keys[lid] = in[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int run = 1; run < size; run <<= 1) {
    uint key = keys[lid];
    int within = lid & (run - 1), other = (lid - within) ^ run, rank = 0;
    for (int step = run; step > 0; step >>= 1) {
      int probe = other + rank + step - 1;
      if (rank + step <= run && (keys[probe] < key || (keys[probe] == key && probe < lid)))
        rank += step;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    keys[(lid & ~(2 * run - 1)) + within + rank] = key;
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[get_global_id(0)] = keys[lid];
}
