// Which atomic sums a thread keeps to itself for a while, and which updates it leaves out. Twins that
// run are under "Atomics" in tests/kernels/forms.inc.

// RUN(SAID): --kernel=histogram --disjoint --explain -o /dev/null
// RUN(CACHED) on AVX512 AVX2 NEON: --kernel=histogram --disjoint --stop-after=sums
// CACHED: %tags = alloca
// CACHED: mul i32 %{{[0-9]+}}, 663608941
// CACHED: atomicrmw add {{.*}} monotonic
//
// The input may be the table itself.
// RUN(KEPT): --kernel=histogram --stop-after=defer
// RUN(KEPT): --kernel=histogram --disjoint -O0 --stop-after=defer
kernel void histogram(global const uchar *in, global int *bins) {
  // SAID: line [[@LINE+1]]: each thread collects its sums for bins
  atomic_inc(&bins[in[get_global_id(0)]]);
}

// KEPT-NOT: weir-deferred
// KEPT: atomicrmw add
// KEPT-NOT: weir-deferred

// RUN(FLUSHED): --kernel=read_later --disjoint --stop-after=defer
// FLUSHED: call void @read_later.region0(
// FLUSHED-NEXT: call void @__weir_flush_sums()
kernel void read_later(global const uchar *in, global int *bins, global int *out) {
  atomic_inc(&bins[256 * get_group_id(0) + in[get_global_id(0)]]);
  barrier(CLK_GLOBAL_MEM_FENCE);
  out[get_global_id(0)] = bins[256 * get_group_id(0)];
}

// RUN(KEPT): --kernel=last_group_goes_on --disjoint --stop-after=defer
kernel void last_group_goes_on(global int *sum, global int *done, global int *out) {
  atomic_add(sum, get_global_id(0));
  if (atomic_inc(done) == get_global_size(0) - 1)
    *out = 1;
}

// RUN(KEPT): --kernel=waits --disjoint --stop-after=defer
kernel void waits(global int *arrived, volatile global int *go) {
  atomic_inc(arrived);
  while (!*go) {
  }
}

#if __OPENCL_C_VERSION__ >= 200
// RUN(KEPT): --kernel=releases -cl-std=CL3.0 --disjoint --stop-after=defer
kernel void releases(global atomic_int *count) {
  atomic_fetch_add_explicit(count, 1, memory_order_release, memory_scope_device);
}

// RUN(READ): --kernel=best_offer -cl-std=CL3.0 --lanes=1 --stop-after=lower
// READ: load atomic i32
// READ: atomicrmw min
// READ-NOT: load atomic
// READ: atomicrmw max
kernel void best_offer(global int *least, global atomic_int *most) {
  atomic_min(least, get_global_id(0));
  atomic_fetch_max_explicit(most, get_global_id(0), memory_order_acq_rel, memory_scope_device);
}
#endif
