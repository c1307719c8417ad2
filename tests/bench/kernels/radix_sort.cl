// Sorts each block of 256 keys by their low byte: one scan and one split for each bit.
kernel void radix_sort(global const uint *in, global uint *out) {
  local uint keys[256], zeros[256];
  int lid = get_local_id(0);
  uint key = in[get_global_id(0)];
  for (int bit = 0; bit < 8; bit++) {
    uint is_zero = ~key >> bit & 1;
    zeros[lid] = is_zero;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int reach = 1; reach < 256; reach <<= 1) {
      uint before = lid >= reach ? zeros[lid - reach] : 0;
      barrier(CLK_LOCAL_MEM_FENCE);
      zeros[lid] += before;
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    keys[is_zero ? zeros[lid] - 1 : zeros[255] + lid - zeros[lid]] = key;
    barrier(CLK_LOCAL_MEM_FENCE);
    key = keys[lid];
  }
  out[get_global_id(0)] = key;
}
