// weir-barriers 1
// rule: A work-group collective in a loop acts as a barrier, and private values live across it.
// options: -cl-std=CL3.0
// needs: defined(__opencl_c_work_group_collective_functions)
// global: 10
// local: 10
// buffer: int[10]
// expect: 135 138 144 153 165 180 198 219 243 270
// scalar: int 3

kernel void test(global int *out, int trips) {
  int lid = get_local_id(0), sum = 0;
  for (int i = 0; i < trips; i++)
    sum += work_group_scan_inclusive_add(lid) + work_group_reduce_add(lid);
  out[lid] = sum;
}
