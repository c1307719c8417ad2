// weir-barriers 1
// rule: A private sum that a loop with a barrier updates is one for each work-item.
// global: 2
// local: 2
// buffer: int[8] 1 10 2 20 3 30 4 40
// buffer: int[2]
// expect: 10 100
// scalar: int 4

__attribute__((reqd_work_group_size(2, 1, 1))) kernel void test(global const int *in,
                                                                global int *out, int trips) {
  int lid = get_local_id(0), sum = 0;
  for (int i = 0; i < trips; i++) {
    sum += in[2 * i + lid];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  out[lid] = sum;
}
