// weir-barriers 1
// rule: A shuffle passes on the value of the work-item that it names.
// options: -cl-std=CL3.0
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int gid = get_global_id(0);
  int value;
  if (get_sub_group_local_id() == 0)
    value = gid;
  out[gid] = sub_group_broadcast(value, FAULTY); // uninit: reads private value
}
