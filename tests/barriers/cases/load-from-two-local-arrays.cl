// weir-barriers 1
// rule: Loads from neighbouring local arrays at one index are two accesses, and a store to the
//   second array may stand between them.
// global: 3
// local: 3
// buffer: int[3] 0..2
// buffer: int[3]
// expect: 51..53

kernel void test(global const int *index, global int *out) {
  local int first[3], second[3];
  int lid = get_local_id(0), i = index[lid];
  first[lid] = lid + 1;
  second[lid] = 7;
  barrier(CLK_LOCAL_MEM_FENCE);
  int early = first[i];
  second[lid] = 50;
  out[lid] = early + second[i];
}
