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

// A small triangle of loops goes whole, and the row that it updates stays in registers.
// RUN(TRIANGLE): --kernel=triangle -DSIDE=16 -DEND=16 --stop-after=unroll
// TRIANGLE-NOT: phi
// TRIANGLE-COUNT-15: store float
// TRIANGLE-NOT: {{phi|store float}}
// RUN(NEST): --kernel=triangle -DSIDE=64 -DEND=64 --stop-after=unroll
// RUN(NEST): --kernel=triangle -DSIDE=8 -DEND=4096 --explain -o /dev/null --print-after=unroll
// NEST-NOT: triangle of loops
// NEST: phi i32
// NEST-NOT: triangle of loops
#ifdef SIDE
kernel void triangle(local float *row, local const float *factors) {
  for (int i = 0; i < SIDE; i++)
    for (int j = i + 1; j < END; j++)
      row[j] -= row[i] * factors[END * i + j];
}
#endif

// The loop inside would multiply the triangle's size.
// RUN(NEST): --kernel=triangle_of_products --explain -o /dev/null --print-after=unroll
kernel void triangle_of_products(global const float *in, global float *out) {
  for (int i = 0; i < 16; i++)
    for (int j = 0; j < i; j++)
#pragma unroll
      for (int k = 0; k < 64; k++)
        out[16 * i + j] += in[64 * i + k] * in[64 * j + k];
}

// The loops over a small group go whole too, which leaves only the loop over groups.
// RUN(ROWS): --kernel=rows --local-size=16,8 --lanes=16 --copies=1 --compact --stop-after=finish
// ROWS-COUNT-4: fadd <16 x float>
// ROWS-NOT: fadd
// RUN(LOOPED): --kernel=rows --local-size=16,64 --lanes=16 --copies=1 --compact --stop-after=finish
// LOOPED: fadd <16 x float>
// LOOPED-NOT: fadd
kernel void rows(local float *t) {
  int at = 16 * get_local_id(1) + get_local_id(0);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(1) % 2 == 0)
    t[at] += t[at + 16];
}
