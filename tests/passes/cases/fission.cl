// A loop with more sums than registers becomes several. A twin that runs is under "Loops" in
// tests/kernels/forms.inc.

// RUN(SPLIT) on AVX512 AVX2 NEON: --kernel=tile -DSUMS=48 --local-size=64 --compact --explain -o /dev/null
// SPLIT-AVX512: split into 2 loops
// SPLIT-AVX2: split into 4 loops
// SPLIT-NEON: split into 2 loops
// RUN(PARTS): --kernel=tile -DSUMS=48 --local-size=64 --compact --stop-after=fission
// PARTS-COUNT-24: call float @llvm.fma
// PARTS-NOT: call float @llvm.fma
// PARTS: br i1
// PARTS-COUNT-24: call float @llvm.fma
// PARTS-NOT: call float @llvm.fma
//
// WHOLE-NOT: split into
// RUN(WHOLE): --kernel=tile -DSUMS=16 --local-size=64 --compact --explain -o /dev/null
// A store would be made twice.
// RUN(WHOLE): --kernel=tile -DSUMS=48 -DALSO=out[k*n]++ --local-size=64 --compact --explain -o /dev/null
// Each sum needs the next, so each part would need them all.
// RUN(WHOLE): --kernel=tile -DSUMS=48 -DCHAINED --local-size=64 --compact --explain -o /dev/null
#ifndef ALSO
#define ALSO
#endif
kernel void tile(global const float *a, constant float *b, global float *out, int n) {
  float sums[SUMS] = {0};
  for (int k = 0; k < n; k++) {
    float x = a[k * n + get_global_id(0)];
    ALSO;
#pragma unroll
    for (int i = 0; i < SUMS; i++) {
#ifdef CHAINED
      x += sums[(i + 1) % SUMS];
#endif
      sums[i] += x * b[k * SUMS + i];
    }
  }
#pragma unroll
  for (int i = 0; i < SUMS; i++)
    out[i * n + get_global_id(0)] = sums[i];
}
