// weir-barriers 1
// rule: Only some work-items call a work-group function.
// options: -cl-std=CL3.0
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  if (lid % 2 == 0 || !FAULTY)
    out[gid] = work_group_reduce_add(lid); // barrier: waits
}
