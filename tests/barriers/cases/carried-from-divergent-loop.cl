// weir-barriers 1
// rule: The counter of a loop that work-items leave at different times differs after the next
//   barrier.
// global: 21
// local: 21
// buffer: int[21]
// expect: 0 1 2*3 3*5 4*7 5*4

kernel void test(global int *out) {
  int lid = get_local_id(0), root = 0;
  while (root * root < lid)
    root++;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[lid] = root;
}
