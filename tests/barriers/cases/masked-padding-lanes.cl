// weir-barriers 1
// rule: A group that does not fill a vector has no further work-items.
// global: 15
// local: 5
// buffer: int[32]
// expect: 1*15 0*17
// buffer: int[1]
// expect: 15

kernel void test(global int *out, global int *count) {
  out[get_global_id(0)] += 1;
  barrier(CLK_GLOBAL_MEM_FENCE);
  atomic_inc(count);
}
