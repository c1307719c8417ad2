// For each key, how many entries of a sorted table are smaller.
kernel void binary_search(global const uint *table, global const uint *keys, global uint *ranks,
                          int count) {
  uint key = keys[get_global_id(0)], low = 0, high = count;
  while (low < high) {
    uint middle = (low + high) / 2;
    if (table[middle] < key)
      low = middle + 1;
    else
      high = middle;
  }
  ranks[get_global_id(0)] = low;
}
