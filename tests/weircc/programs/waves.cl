/* A barrier, a call of the math library and a conversion to half. */
kernel void waves(global const float *angles, global half *out, local float *shared) {
  size_t me = get_local_id(0);
  shared[me] = sin(angles[get_global_id(0)]);
  barrier(CLK_LOCAL_MEM_FENCE);
  vstore_half(2.5f * shared[get_local_size(0) - 1 - me], get_global_id(0), out);
  if (get_global_id(0) == 70)
    printf("%s %v2hlf\n", "item 70:", (float2)(0.5f, me));
}
