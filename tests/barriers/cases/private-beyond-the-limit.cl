// weir-barriers 1
// rule: A launch whose group needs more private memory than the limit, here 64 GiB, is refused and
//   changes nothing.
// basis: weir
// refusal: CL_OUT_OF_RESOURCES
// global: 256
// local: 256
// buffer: int[256] 3*256

kernel void test(global int *data) {
  int lid = get_local_id(0), words[1 << 26];
  words[data[lid]] = lid;
  words[data[lid] << 20] = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  data[lid] = words[data[lid]];
}
