// weir-barriers 1
// rule: A sum that cannot wrap inside a window of ids is right, though it wraps for work-item 0.
// global: 16
// local: 8
// buffer: int[16]
// expect: 0 -1 -1 0*5 0 0 0 0*5

kernel void test(global int *out) {
  int lid = get_local_id(0), within = lid - 1, distance = 0;
  if ((uint)within < 2)
    distance = within + (int)get_group_id(0) - lid;
  out[get_global_id(0)] = distance;
}
