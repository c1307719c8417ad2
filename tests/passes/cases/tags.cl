// Accesses to memory that cannot overlap get distinct tags, so `out[i] += a[j]` can stay in a
// register. tests/api/overlap.c and sum_in_memory in tests/kernels/forms.inc have twins that run.

// DISTINCT-DAG: !{!"global out #{{[0-9]+}}"
// DISTINCT-DAG: !{!"global a #{{[0-9]+}}"
// SHARED-NOT: !"global {{out|a}} #
// SHARED: !{!"global",
// SHARED-NOT: !"global {{out|a}} #

// REGISTER: fadd float
// REGISTER-NOT: store
// REGISTER: br i1
// REGISTER: store float
// MEMORY: fadd float
// MEMORY-NEXT: store float

#define SUM(out)                                                                                   \
  for (int j = 0; j < n; j++)                                                                      \
    out[get_global_id(0)] += a[j];

// RUN(SHARED): --kernel=plain --stop-after=tags
// RUN(MEMORY): --kernel=plain --stop-after=simplify
// RUN(DISTINCT): --kernel=plain --disjoint --stop-after=tags
// RUN(REGISTER): --kernel=plain --disjoint --stop-after=simplify
kernel void plain(global float *out, global const float *a, int n) {
  SUM(out)
}

// RUN(DISTINCT): --kernel=restricted --stop-after=tags
// RUN(REGISTER): --kernel=restricted --stop-after=simplify
kernel void restricted(global float *restrict out, global const float *restrict a, int n) {
  SUM(out)
}

// RUN(REGISTER): --kernel=one_restricted --stop-after=simplify
kernel void one_restricted(global float *out, global const float *restrict a, int n) {
  SUM(out)
}

// The promise is about arguments, and says nothing of a pointer that is made or chosen.
// RUN(MEMORY): --kernel=made --disjoint --stop-after=simplify
kernel void made(global const float *a, global const ulong *address, int n) {
  global float *out = (global float *)*address;
  SUM(out)
}

// RUN(MEMORY): --kernel=chosen --disjoint --stop-after=simplify
kernel void chosen(global float *a, global float *b, int n) {
  global float *out = n & 1 ? a : b;
  SUM(out)
}

// Local objects are distinct with no promise.
// RUN(REGISTER): --kernel=locals --stop-after=simplify
kernel void locals(local float *out, local const float *a, int n) {
  SUM(out)
}

// No promise lets a value cross a barrier in the place of a load.
// RUN(BARRIER): --kernel=across --disjoint --stop-after=normalise
// BARRIER: store float
// BARRIER: call void @__weir_barrier
// BARRIER: load float
kernel void across(global float *restrict out, global float *restrict a) {
  if (get_local_id(0) == 0)
    a[0] = out[0];
  float before = a[1];
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[get_local_id(0)] = a[1] - before;
}
