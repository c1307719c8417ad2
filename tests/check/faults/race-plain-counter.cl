// weir-barriers 1
// rule: Groups add to one total without an atomic operation.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0);
  if (lid == 0 && FAULTY)
    out[0] += 5; // race: global out[0]
  else if (lid == 0)
    atomic_add(out, 5);
}
