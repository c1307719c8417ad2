// weir-barriers 1
// rule: Writes that end with the same value race if one work-item wrote another first.
// global: 32
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  local volatile int state;
  if (FAULTY && lid == 0)
    state = 1;
  state = 2; // race: writes local state
  barrier(CLK_LOCAL_MEM_FENCE);
  out[gid] = state;
}
