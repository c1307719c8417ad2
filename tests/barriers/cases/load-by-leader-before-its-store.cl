// weir-barriers 1
// rule: A work-item keeps the value that it alone loaded, though it then overwrites the word.
// global: 32
// local: 32
// buffer: int[32]
// expect: 0..31
// buffer: int[32]
// expect: 40 0*31

kernel void test(global int *ids, global int *out) {
  local int carry;
  int lid = get_local_id(0), before = 0;
  if (lid == 0)
    carry = 40;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lid == 0)
    before = carry;
  ids[lid] = lid;
  if (lid == 0)
    carry = before + 2;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[lid] = before;
}
