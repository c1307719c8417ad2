// weir-barriers 1
// rule: A branch that no work-item takes does not touch its wild address, though that is the same
//   for all.
// global: 20
// local: 20
// buffer: int[20]
// expect: 0..19
// scalar: long 1099511627776
// scalar: int 20

kernel void test(global int *out, long far, int limit) {
  int lid = get_local_id(0), value = lid;
  if (lid * lid % 23 > limit + 2) {
    value += out[far];
    out[-far] = 1;
  }
  out[lid] = value;
}
