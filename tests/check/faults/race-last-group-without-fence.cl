// weir-barriers 1
// rule: The last group to finish reads the others' results, which they did not fence.
// global: 64
// local: 16
// buffer: int[32]
// expect: _*32

kernel void test(global int *out) {
  int lid = get_local_id(0), gid = get_global_id(0);
  if (lid != 0)
    return;
  out[1 + get_group_id(0)] = gid + 1;
  if (!FAULTY)
    mem_fence(CLK_GLOBAL_MEM_FENCE);
  if (atomic_inc(out) == get_num_groups(0) - 1)
    for (int i = 1; i <= get_num_groups(0); i++)
      out[9] += out[i]; // race: reads global out[
}
