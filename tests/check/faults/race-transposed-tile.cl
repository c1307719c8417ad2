// weir-barriers 1
// rule: A tile is read transposed with no barrier.
// global: 4 8
// local: 4 4
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int x = get_local_id(0), y = get_local_id(1);
  local int tile[4][4];
  tile[y][x] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  tile[y][x] = 1 + x;
  if (!FAULTY)
    barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(1) * 4 + x] = tile[x][y]; // race: of group (0,0) reads local tile[
}
