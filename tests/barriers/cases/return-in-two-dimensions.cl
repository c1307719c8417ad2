// weir-barriers 1
// rule: Work-items beyond the edges of a picture may return before a barrier, also from a whole row
//   or group.
// basis: weir
// global: 12 8
// local: 4 4
// buffer: int[30]
// expect: 3 2 1 0 5 4 13 12 11 10 15 14 23 22 21 20 25 24 33 32 31 30 35 34 43 42 41 40 45 44
// scalar: int 6
// scalar: int 5

kernel void test(global int *out, int width, int height) {
  local int tile[4][4];
  int x = get_global_id(0), y = get_global_id(1), lx = get_local_id(0), ly = get_local_id(1);
  if (x >= width || y >= height)
    return;
  tile[ly][lx] = y * 10 + x;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[y * width + x] = tile[ly][min(4, width - (x - lx)) - 1 - lx];
}
