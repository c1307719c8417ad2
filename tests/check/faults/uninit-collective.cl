// weir-barriers 1
// rule: A scan's tail may be unset, but a reduction takes every value.
// options: -cl-std=CL3.0
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  int value;
  if (lid < 12)
    value = gid;
  int sum = work_group_scan_inclusive_add(value);
  if (FAULTY)
    sum = work_group_reduce_add(value); // uninit: reads private value
  if (lid < 12)
    out[gid] = sum;
}
