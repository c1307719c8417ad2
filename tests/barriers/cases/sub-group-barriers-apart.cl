// weir-barriers 1
// rule: Sub-groups may pass different numbers of sub-group barriers.
// options: -cl-std=CL3.0
// needs: defined(__opencl_c_subgroups)
// global: 64
// local: 64
// buffer: int[64]
// expect: 1*64

kernel void test(global int *out) {
  local uint ring[64 * 64];
  uint member = get_sub_group_local_id(), size = get_sub_group_size(), value = member;
  local uint *own = ring + 64 * get_sub_group_id();
  for (uint trip = 0; trip <= get_sub_group_id(); trip++) {
    own[member] = value;
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
    value = own[(member + 1) % size];
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_local_id(0)] = value == (member + get_sub_group_id() + 1) % size;
}
