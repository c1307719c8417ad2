// Scalar regions take lanes from the trips of their loops. Twins that run are under "Lanes from
// trips" in tests/kernels/forms.inc.

// RUN(SKIPS) on AVX512 AVX2 NEON: --kernel=pairs --local-size=1 --compact --explain -o /dev/null
// SKIPS: the loop gives {{[0-9]+}} lanes to what no earlier trip affects, and idle trips are skipped
//
// The exponentials are wide, and the sum keeps its order.
// RUN(ORDER): --kernel=pairs --local-size=1 --compact --stop-after=trips
// ORDER: define {{.*}} @pairs.region{{[0-9]}}(
// ORDER: call void @pairs.region{{[0-9]}}.front.fast(
// ORDER: fadd float
// ORDER: define {{.*}}.front.fast(
// ORDER: call <{{16|32}} x float> @__weir_math{{.*}}exp
//
// RUN(KEEPS): --kernel=pairs -DALSO=sum*=2 --local-size=1 --compact --explain -o /dev/null
// KEEPS: no earlier trip affects{{$}}
//
// NONE-NOT: the loop gives
// RUN(NONE): --kernel=pairs --local-size=1 --lanes=1 --compact --explain -o /dev/null
// The next trip reads what this one stores.
// RUN(NONE): --kernel=pairs -DALSO=tile[j+1]=sum --local-size=1 --compact --explain -o /dev/null
// RUN(NONE): --kernel=pairs -DALSO=atomic_inc(count) --local-size=1 --compact --explain -o /dev/null
// RUN(NONE): --kernel=pairs -DALSO=if(sum>9)break --local-size=1 --compact --explain -o /dev/null
#ifndef ALSO
#define ALSO
#endif
kernel void pairs(global float *out, local float *tile, global int *count, float limit) {
  float sum = 0;
  for (int j = 0; j < 256; j++) {
    float r = tile[j] * tile[j];
    if (r < limit)
      sum += exp(-r) / sqrt(r) + sin(r) * log(r) + atan(r);
    ALSO;
  }
  out[get_group_id(0)] = sum;
}

// There is too little to gain.
// RUN(NONE): --kernel=plain --local-size=1 --compact --explain -o /dev/null
kernel void plain(global float *out, local float *tile) {
  float sum = 0;
  for (int j = 0; j < 256; j++)
    sum += tile[j] + 1;
  out[get_group_id(0)] = sum;
}

// A kernel has a budget for such loops, whatever their regions.
// RUN(BUDGET): --kernel=many --local-size=1 --lanes=8 --compact --explain -o /dev/null
// BUDGET: the loop gives
// BUDGET: region 3
// BUDGET-NOT: the loop gives
#define LOOP                                                                                       \
  for (int j = 0; j < 64; j++)                                                                     \
    sum = sum * sin(in[j]) * exp(in[j + 1]) * log(in[j + 2]) * cos(in[j + 3]);                     \
  barrier(CLK_GLOBAL_MEM_FENCE);
kernel void many(global const float8 *in, global float8 *out) {
  float8 sum = 1;
  LOOP LOOP LOOP LOOP LOOP LOOP *out = sum;
}

// No pragma lets LLVM's vectoriser change the order of a sum.
// RUN(ORDERED): --kernel=asks_for_vectors --local-size=1 --stop-after=finish
// ORDERED-NOT: fadd <
// ORDERED: fadd float
// ORDERED-NOT: fadd <
kernel void asks_for_vectors(global float *x, int n) {
  float sum = 0;
#pragma clang loop vectorize(enable)
  for (int i = 0; i < n; i++)
    sum += x[i];
  x[get_group_id(0)] = sum;
}
