// weir-barriers 1
// rule: A group that holds a bit of a word as its lock goes on to free it.
// basis: weir
// global: 8
// local: 1
// buffer: int[1]
// buffer: int[1]
// expect: 28
// scalar: int 0

kernel void test(global int *lock, volatile global int *sum, int n) {
  while (atomic_or(lock, 1 << n) & 1 << n)
    ;
  *sum += get_global_id(0);
  mem_fence(CLK_GLOBAL_MEM_FENCE);
  atomic_and(lock, ~(1 << n));
}
