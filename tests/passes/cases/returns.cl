// Only a kernel in which some work-items may return before a barrier pays for it.
// RUN(SOME): --kernel=some --local-size=64 --explain -o /dev/null
// RUN(ALL): --kernel=all_or_none --local-size=64 --stop-after=regions
// RUN(LATE): --kernel=late --local-size=64 --stop-after=regions

// SOME: after a barrier
// SOME-NEXT: masked, because some work-items may have returned
kernel void some(global int *out, int n) {
  if (get_global_id(0) >= n)
    return;
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[get_global_id(0)]++;
}

// ALL: define {{.*}} @all_or_none.region1
// ALL-NOT: %at
kernel void all_or_none(global int *out, int n) {
  if (get_group_id(0) >= n)
    return;
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[get_global_id(0)]++;
}

// LATE: define {{.*}} @late.region1
// LATE-NOT: %at
kernel void late(global int *out, int n) {
  barrier(CLK_GLOBAL_MEM_FENCE);
  if (get_global_id(0) >= n)
    return;
  out[get_global_id(0)]++;
}
