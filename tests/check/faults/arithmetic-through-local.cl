// weir-barriers 1
// rule: Another work-item stores the quotient.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local int shares[16];
  shares[lid] = 64 / (lid - 5); // arithmetic: work-item 5 of group 0 divides by zero
  barrier(CLK_LOCAL_MEM_FENCE);
  if (FAULTY || lid != 10)
    out[gid] = shares[15 - lid]; // note: work-item 10 of group 0 stores
}
