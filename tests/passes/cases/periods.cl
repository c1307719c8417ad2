// An id test that lets in every so many work-items gives the loop over them its step. Twins that run
// are under "Id tests as bounds" in tests/kernels/forms.inc.

// RUN(STEP) on AVX512 AVX2 NEON: --kernel=every_32nd --local-size=256 --compact --explain -o /dev/null
kernel void every_32nd(global float *x) {
  local float t[256];
  int l = get_local_id(0);
  t[l] = x[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  // STEP: region 1{{.*}}: 1 lane
  // STEP: line [[@LINE+1]]: the id test lets the loop over work-items step by 32
  if ((l + 1) % 32 == 0)
    x[get_global_id(0)] = t[l] + t[l - 16];
}

// NONE-NOT: step by

// RUN(NONE): --kernel=all_but_every_32nd --local-size=256 --lanes=1 --compact --explain -o /dev/null
kernel void all_but_every_32nd(global float *x) {
  if (get_global_id(0) % 32)
    x[get_global_id(0)] = 0;
}

// RUN(NONE): --kernel=work_for_the_rest --local-size=256 --lanes=1 --compact --explain -o /dev/null
kernel void work_for_the_rest(global float *x, global float *y) {
  if (get_global_id(0) % 32 == 0)
    x[get_global_id(0)] = 0;
  y[get_global_id(0)] = 1;
}

// With every other work-item busy, vectors win. Each would wait for the store of the one before it,
// so as many as possible load before any stores.
// RUN(COPIES): --kernel=every_other --local-size=256 --compact --explain -o /dev/null
// COPIES: region 0{{.*}}: 16 lanes x 8 copies
kernel void every_other(local float *t) {
  int l = get_local_id(0);
  if (l % 2)
    t[l] += t[l - 1];
}
