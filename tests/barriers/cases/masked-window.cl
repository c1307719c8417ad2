// weir-barriers 1
// rule: Arithmetic inside a window of ids is right, though work-item 0 lies outside the window.
// global: 48
// local: 16
// buffer: int[48]
// expect: 0*5 -5*11 0*5 11*11 0*5 27*11
// scalar: int 5

kernel void test(global int *out, int first) {
  int lid = get_local_id(0), distance = 0;
  uint within = lid - first;
  if (within < 16)
    distance = within + get_group_id(0) * 16 - lid;
  out[get_global_id(0)] = distance;
}
