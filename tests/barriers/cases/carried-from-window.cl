// weir-barriers 1
// rule: A value that is the same throughout a window of ids crosses a barrier, though work-item 0
//   lies outside the window.
// global: 96
// local: 32
// buffer: int[96]
// expect: 0*5 -5*16 0*11 0*5 11*16 0*11 0*5 27*16 0*11
// scalar: int 5

kernel void test(global int *out, int first) {
  int lid = get_local_id(0), distance = 0;
  uint within = lid - first;
  if (within < 16)
    distance = within + get_group_id(0) * 16 - lid;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = distance;
}
