// weir-barriers 1
// rule: A write runs from one local array into the next.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int first[16], second[16];
  second[lid] = 0;
  first[lid + FAULTY] = lid; // bounds: writes local first[16], past the end of its 16 elements
  barrier(CLK_LOCAL_MEM_FENCE);
  out[gid] = second[lid];
}
