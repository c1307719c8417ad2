// weir-barriers 1
// rule: Work-items that take turns at a lock load different values from one address, and each
//   keeps its own across a barrier.
// basis: weir
// global: 32
// local: 32
// buffer: int[2]
// expect: 0 32
// buffer: int[32]
// expect: 1*32

kernel void test(global int *state, global int *seen) {
  while (atomic_cmpxchg(&state[0], 0, 1))
    ;
  int ticket = state[1];
  state[1] = ticket + 1;
  atomic_xchg(&state[0], 0);
  barrier(CLK_GLOBAL_MEM_FENCE);
  atomic_inc(&seen[ticket]);
}
