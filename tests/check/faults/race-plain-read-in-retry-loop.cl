// weir-barriers 1
// rule: A loop of compare-and-swap may start from a volatile read, but not from a plain one.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0);
  for (int seen = -1, found = 0; seen != found;) {
    seen = FAULTY ? *out : *(volatile global int *)out;
    found = atomic_cmpxchg(out, seen, seen + 2); // race: global out[0]
  }
}
