// A compare-and-swap that adds floats becomes an atomic sum. tests/kernels/real_sums.c has twins that
// run.

#define SWAP(p, old, new) atomic_cmpxchg((volatile global int *)(p), as_int(old), as_int(new))

// SUM-NOT: {{cmpxchg|load volatile}}
// SUM: atomicrmw fadd
// SUM-NOT: {{cmpxchg|load volatile}}
// KEPT-NOT: atomicrmw
// KEPT: cmpxchg

// RUN(SUM): --kernel=reloads --stop-after=swaps
// RUN(KEPT): --kernel=reloads -cl-opt-disable --stop-after=swaps
//
// Lanes with one address share a swap, and add in their order.
// RUN(ONCE) on AVX512 NEON: --kernel=reloads --lanes=4 --stop-after=vectorise
// ONCE: call float @llvm.vector.reduce.fadd.v4f32
kernel void reloads(volatile global float *p) {
  float v = get_global_id(0), old;
  do
    old = *p;
  while (SWAP(p, old, old + v) != as_int(old));
}

// RUN(SUM): --kernel=carries --stop-after=swaps
kernel void carries(volatile global float *p, float v) {
  int found = as_int(*p), old;
  do
    old = found;
  while ((found = SWAP(p, old, v + as_float(old))) != old);
}

// RUN(KEPT): --kernel=multiplies --stop-after=swaps
kernel void multiplies(volatile global float *p, float v) {
  float old;
  do
    old = *p;
  while (SWAP(p, old, old * v) != as_int(old));
}

// RUN(KEPT): --kernel=looks_elsewhere --stop-after=swaps
kernel void looks_elsewhere(volatile global float *p, float v) {
  float old = p[1];
  SWAP(p, old, old + v);
}

// The store may hit the same word.
// RUN(KEPT): --kernel=stores_between --stop-after=swaps
kernel void stores_between(volatile global float *p, int at, float v) {
  float old = *p;
  p[at] = 0;
  SWAP(p, old, old + v);
}

// It waits for a value of its own choosing.
// RUN(KEPT): --kernel=searches --stop-after=swaps
kernel void searches(volatile global float *p, float v) {
  for (int old = 0; SWAP(p, old, as_float(old) + v) != old;)
    old ^= 1 << 30;
}
