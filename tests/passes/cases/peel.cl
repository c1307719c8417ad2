// The trips of a loop that all lanes make are split off, and have no mask. Twins that run are
// under "Loops" in tests/kernels/forms.inc.

// RUN(PEELED): --kernel=grid_stride --lanes=8 --compact --stop-after=peel
// PEELED: define {{.*}} @grid_stride.region0(
// PEELED: fmul float
// PEELED: [[ALL:%[0-9]+]] = call i1 @__weir_all(
// PEELED-NEXT: br i1 [[ALL]]
// PEELED: fmul float
//
// RUN(WIDE) on AVX512 AVX2: --kernel=grid_stride --lanes=8 --copies=1 --compact --stop-after=vectorise
// WIDE: define {{.*}} @grid_stride.region0.fast(
// WIDE-NOT: @llvm.masked
// WIDE: store <8 x float> {{.*}} addrspace(1)
// WIDE: @llvm.masked.store.v8f32
// WIDE: {{^}}}
//
// With one lane there is no mask to save.
// RUN(KEPT): --kernel=grid_stride --lanes=1 --compact --stop-after=peel
// RUN(SAID): --kernel=grid_stride --lanes=8 --compact --explain -o /dev/null
kernel void grid_stride(global float *x, int n) {
  // SAID: line [[@LINE+1]]: peeled
  for (int i = get_global_id(0); i < n; i += get_global_size(0))
    x[i] *= 3;
}

// KEPT: define {{.*}}.region0(
// KEPT: fmul float
// KEPT-NOT: {{fmul|__weir_all}}

// RUN(KEPT): --kernel=ended_by_data --lanes=8 --compact --stop-after=peel
kernel void ended_by_data(global float *x) {
  float v = x[get_global_id(0)];
  while (v < 100)
    v *= 3;
  x[get_global_id(0)] = v;
}

// RUN(KEPT): --kernel=second_exit --lanes=8 --compact --stop-after=peel
kernel void second_exit(global float *x, int n) {
  for (int i = get_global_id(0); i < n; i += get_global_size(0)) {
    if (x[i] < 0)
      break;
    x[i] *= 3;
  }
}

// RUN(KEPT): --kernel=uniform --lanes=8 --compact --stop-after=peel
kernel void uniform(global float *x, int n) {
  for (int i = 0; i < n; i++)
    x[i * n + get_global_id(0)] *= 3;
}
