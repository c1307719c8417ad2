// weir-barriers 1
// rule: Of a branch that one work-item takes, a store to one address holds that work-item's value.
// global: 40
// local: 20
// buffer: int[2]
// expect: 91 231
// scalar: int 13

kernel void test(global int *out, int chosen) {
  local int winner;
  int lid = get_local_id(0);
  if (lid * 3 % 20 == chosen * 3 % 20)
    winner = get_global_id(0) * 7;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lid == 0)
    out[get_group_id(0)] = winner;
}
