// A value that lane 0 computes for all lanes loses its poison flags, since lane 0 may be inactive.
// Twins that run are the first in tests/kernels/forms.inc, and tests/barriers/cases/*-window*.cl.

// RUN(ADDRESS) on AVX512 AVX2 NEON: --kernel=address --local-size=64 --lanes=4 --copies=1 --compact --stop-after=vectorise
kernel void address(global int *out, int first) {
  int l = get_local_id(0);
  // Where all lanes are active, the flags hold.
  // ADDRESS: define {{.*}} @address.region0.fast(
  // ADDRESS: sub nsw i32 %id.x, %first
  // ADDRESS: getelementptr inbounds
  //
  // Under a mask the address loses them. Each lane's own value does not.
  // ADDRESS: define {{.*}} @address.region0.general(
  // ADDRESS-DAG: mul nuw nsw <4 x i32>
  // ADDRESS-DAG: sub i32 %id.x, %first
  // ADDRESS-DAG: getelementptr i32, ptr addrspace(1) %out, i64
  if (l >= first)
    out[l - first] = 3 * l;
}

// The ids cancel, so the sum is uniform. Its flags hold only inside the window.
// RUN(BEFORE): --kernel=window --local-size=16 --stop-after=inductions
// BEFORE: add nuw nsw i32 {{.*}}%within
//
// RUN(AFTER): --kernel=window --local-size=16 --lanes=4 --stop-after=vectorise
// RUN(AFTER): --kernel=window --local-size=16 --method=loops --stop-after=regions
// AFTER: define {{.*}} @window.region0(
// AFTER: add i32 {{.*}}%within
kernel void window(global int *out, int first) {
  int l = get_local_id(0), distance = 0;
  uint within = l - first;
  if (within < 16)
    distance = within + get_group_id(0) * 16 - l;
  out[get_global_id(0)] = distance;
}
