// weir-barriers 1
// rule: A work-item that waits for its ticket does not keep the one before it from finishing.
// basis: weir
// global: 32
// local: 32
// buffer: int[3]
// expect: 32*3

kernel void test(global int *state) {
  int ticket = atomic_inc(&state[0]);
  while (atomic_add(&state[1], 0) != ticket)
    ;
  state[2]++;
  atomic_inc(&state[1]);
}
