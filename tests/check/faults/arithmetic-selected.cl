// weir-barriers 1
// rule: A selection may pass over a division by zero, but not take it.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  out[gid] = select(0, 64 / lid, lid >= 1 - FAULTY); // arithmetic: divides by zero
}
