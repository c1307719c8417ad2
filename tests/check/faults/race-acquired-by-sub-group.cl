// weir-barriers 1
// rule: What one work-item acquires, its sub-group has only after a barrier.
// options: -cl-std=CL3.0
// global: 32
// local: 16
// buffer: int[64]
// expect: _*64

__attribute__((intel_reqd_sub_group_size(8))) kernel void test(global int *out) {
  int lane = get_sub_group_local_id(), ticket = 0;
  out[32 + get_global_id(0)] = 1;
  sub_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
  if (lane == 0)
    ticket = atomic_fetch_add((global atomic_int *)out, 1);
  ticket = sub_group_broadcast(ticket, 0);
  if (!FAULTY)
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE, memory_scope_device);
  if (ticket == 3)
    for (int i = lane; i < 32; i += 8)
      out[1 + lane] += out[32 + i]; // race: reads global out[
}
