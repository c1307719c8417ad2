// A barrier loop whose counter halves or doubles is unrolled whole, if its trips are known. Twins
// that run are under "Barrier loops" in tests/kernels/forms.inc.

// A body that is too large for LLVM to unroll by itself.
#define TERM(at) t[get_local_id(0) + 256 * (at)]
#define TERMS(at) (TERM(at) * TERM(at + 1) + TERM(at + 2) / TERM(at + 3))
#define STEP(s)                                                                                    \
  barrier(CLK_LOCAL_MEM_FENCE);                                                                    \
  if (get_local_id(0) < (s))                                                                       \
    TERM(0) += TERMS(1) * TERMS(5) * TERMS(9) * TERMS(13) * TERMS(17) * TERMS(21) * TERMS(25);

// WHOLE-NOT: phi
// WHOLE-COUNT-8: call void @__weir_barrier
// WHOLE-NOT: call void @__weir_barrier

// KEPT: phi i{{32|64}}
// KEPT: call void @__weir_barrier
// KEPT-NOT: call void @__weir_barrier

// RUN(WHOLE) on AVX512 AVX2 NEON: --kernel=halving --local-size=256 --stop-after=unroll
// RUN(KEPT): --kernel=halving --stop-after=unroll
// RUN(SAID): --kernel=halving --local-size=256 --explain -o /dev/null
// SAID: unrolling makes 8 barriers of 1
//
// Only lanes gain by it.
// RUN(KEPT): --kernel=halving --local-size=256 --method=loops --stop-after=unroll
kernel void halving(local float *t) {
  for (uint s = get_local_size(0) / 2; s > 0; s /= 2) {
    STEP(s)
  }
}

// RUN(WHOLE): --kernel=doubling --local-size=256 --stop-after=unroll
kernel void doubling(local float *t) {
  for (uint s = 1; s < get_local_size(0); s *= 2) {
    STEP(s)
  }
}

// RUN(WHOLE): --kernel=exponent --local-size=256 --stop-after=unroll
kernel void exponent(local float *t) {
  for (uint e = 0; e < 8; e++) {
    STEP(1U << e)
  }
}

// RUN(KEPT): --kernel=run_time_count --local-size=256 --stop-after=unroll
kernel void run_time_count(local float *t, uint n) {
  for (uint s = n; s > 0; s /= 2) {
    STEP(s)
  }
}

// RUN(KEPT): --kernel=counting --local-size=256 --stop-after=unroll
kernel void counting(local float *t) {
  for (uint s = 1; s < 100; s++) {
    STEP(s)
  }
}
