/* The source of vectors-1.bin, whose release ran one kernel wrongly and faulted in the other. */
kernel void subscripts(global int4 *out) {
  int me = get_local_id(0);
  out[me / 4][me % 4] = 7 + me;
}

kernel void misaligned(global int *out) {
  local int4 rows[8];
  local int *numbers = (local int *)rows;
  int me = get_local_id(0), one = get_num_groups(0);
  numbers[me + 1] = me + 5;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (me < 1)
    *(local int4 *)(numbers + 16 + one) = *(local int4 *)(numbers + one);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[me] = numbers[17 + me];
}
