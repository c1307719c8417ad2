// Small private arrays go to registers. Twins that run are under "Private memory" in
// tests/kernels/forms.inc.

// GONE-NOT: alloca
// GONE: ret void
// STAYS: alloca [{{[0-9]+}} x float]

// RUN(GONE): --kernel=bounded -DSIZE=8 --stop-after=unroll
// RUN(STAYS): --kernel=bounded -DSIZE=32 --stop-after=unroll
// A trip that may skip the access says nothing about the count.
// RUN(STAYS): --kernel=bounded -DSIZE=8 -DWHEN=if(data[i]>0) --stop-after=unroll
#ifndef WHEN
#define WHEN
#endif
#ifdef SIZE
kernel void bounded(global float *data, int n, int rounds) {
  float a[SIZE] = {0};
  for (int round = 0; round < rounds; round++)
    for (int i = 0; i < n; i++)
      WHEN a[i] = a[i] * data[round] + i;
  data[get_global_id(0)] = a[n - 1];
}

// RUN(GONE): --kernel=chosen -DSIZE=3 --stop-after=unroll
// RUN(STAYS): --kernel=chosen -DSIZE=8 --stop-after=unroll
kernel void chosen(global float *data, global const int *which, int n) {
  float a[SIZE] = {0};
  for (int i = 0; i < n; i++)
    a[which[i]] += data[i];
  data[get_global_id(0)] = a[0] - a[1];
}
#endif
