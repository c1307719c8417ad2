// weir-barriers 1
// rule: Work-items that do not take a branch leave their neighbours' bytes alone, in global and in
//   local memory.
// global: 24
// local: 24
// buffer: uchar[24] 99*24
// expect: 99 1 99 99 4 99 99 7 99 99 10 99 99 13 99 99 16 99 99 19 99 99 22 99
// buffer: uchar[24]
// expect: 7 22 7 7 19 7 7 16 7 7 13 7 7 10 7*5 4 7 7 1 7

kernel void test(global uchar *direct, global uchar *mirrored) {
  local uchar bytes[24];
  int lid = get_local_id(0);
  bytes[lid] = 7;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lid % 3 == 1)
    direct[lid] = bytes[lid] = lid;
  barrier(CLK_LOCAL_MEM_FENCE);
  mirrored[lid] = bytes[23 - lid];
}
