/* Two work-items each keep a private sum through a loop that holds a barrier. On every trip each
 * adds what the other has just put in local memory. */
__attribute__((reqd_work_group_size(2, 1, 1)))
kernel void carried_sum(global int *sums, int trips) {
  local int offered[2];
  int me = get_local_id(0);
  int sum = 0;
  for (int trip = 0; trip < trips; trip++) {
    offered[me] = 10 * (me + 1) + trip;
    barrier(CLK_LOCAL_MEM_FENCE);
    sum += offered[1 - me];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  sums[get_global_id(0)] = sum;
}
