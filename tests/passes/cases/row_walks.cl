// A loop in which each work-item walks along its own row is unrolled, so that its accesses coalesce.
// Twins that run are under "Loops" in tests/kernels/forms.inc.

// RUN(ROW) on AVX512 AVX2 NEON: --kernel=row --compact --stop-after=row-walks
// ROW: define {{.*}} @row.region0(
// ROW-COUNT-4: load float, ptr addrspace(1)
//
// RUN(JOINED) on AVX512 AVX2 NEON: --kernel=row --compact --stop-after=coalesce
// JOINED: load <4 x float>, ptr addrspace(1)
//
// RUN(SAID): --kernel=row --lanes=8 --compact --explain -o /dev/null
// RUN(KEPT): --kernel=row --method=loops --compact --stop-after=row-walks
kernel void row(global const float *a, global float *out, int n) {
  int g = get_global_id(0);
  float sum = 0;
  // SAID: line [[@LINE+2]]: unrolled 4 times, since each work-item walks along a row
  // SAID: line [[@LINE+2]]: coalesced: 4 loads from a are one
  for (int k = 0; k < n; k++)
    sum += a[g * n + k];
  out[g] = sum;
}

// RUN(BACK): --kernel=backwards --compact --stop-after=row-walks
// BACK-COUNT-4: store float
kernel void backwards(global float *a, int n) {
  for (int k = n - 1; k >= 0; k--)
    a[(int)get_global_id(0) * n + k] = k;
}

// KEPT: define {{.*}}.region0(
// KEPT: load float, ptr addrspace(1)
// KEPT-NOT: load {{.*}}float

// RUN(KEPT) on AVX512 AVX2 NEON: --kernel=column --compact --stop-after=row-walks
kernel void column(global const float *a, global float *out, int n) {
  int g = get_global_id(0);
  float sum = 0;
  for (int k = 0; k < n; k++)
    sum += a[k * n + g];
  out[g] = sum;
}

// RUN(KEPT): --kernel=uneven --compact --stop-after=row-walks
kernel void uneven(global const float *a, global int *lengths, int n) {
  int g = get_global_id(0), length = lengths[g];
  float sum = 0;
  for (int k = 0; k < length; k++)
    sum += a[g * n + k];
  lengths[g] = sum;
}

// RUN(KEPT): --kernel=with_an_atomic --compact --stop-after=row-walks
kernel void with_an_atomic(global const float *a, global int *total, int n) {
  for (int k = 0; k < n; k++)
    atomic_add(total, a[(int)get_global_id(0) * n + k]);
}

// RUN(CARRIED) on AVX512 AVX2 NEON: --kernel=filter --compact --disjoint --stop-after=row-walks
// CARRIED: define {{.*}} @filter.region0(
// CARRIED: phi float
// CARRIED-COUNT-8: load float, ptr addrspace(1)
// CARRIED-NOT: load float
// CARRIED: ret void
//
// Where the buffers may overlap, the store to `copy` may change what the next trip loads.
// RUN(RELOADED): --kernel=filter_and_copy --compact --stop-after=row-walks
// RELOADED: define {{.*}} @filter_and_copy.region0(
// RELOADED-NOT: {{phi float|memcheck|lver}}
// RELOADED: ret void
kernel void filter(global float *a, global const float *b) {
  int row = get_global_id(0);
  for (int k = 1; k < 1021; k++)
    a[row * 1024 + k] += b[row * 1024 + k] * a[row * 1024 + k - 1];
}

kernel void filter_and_copy(global float *a, global float *copy) {
  int row = get_global_id(0);
  for (int k = 1; k < 1021; k++) {
    a[row * 1024 + k] += a[row * 1024 + k - 1];
    copy[row * 1024 + k] = k;
  }
}
