// What the vectoriser writes. tests/kernels/forms.inc has twins that run.
// RUN(BOUND): --kernel=bound --local-size=256 --compact --explain --emit=llvm -o -
// RUN(ATOMIC): --kernel=atomic --local-size=64 --compact --emit=llvm -o -
// RUN(RECORD): --kernel=record --local-size=64 --compact --emit=llvm -o -
// RUN(WHOLE): --kernel=whole --compact --explain -o /dev/null
// RUN(NARROW): --kernel=narrow --local-size=1 --compact --explain -o /dev/null
// RUN(TILE): --kernel=tile --local-size=8,8 --compact --explain -o /dev/null
// RUN(LOCK): --kernel=lock --explain -o /dev/null

// BOUND-DAG: the id test bounds the loop over work-items
// BOUND-DAG: store <16 x float>
kernel void bound(local float *t, uint half_size) {
  uint l = get_local_id(0);
  if (l < half_size)
    t[l] += t[l + half_size];
}

// Global atomics run lane by lane inside vector code, and local ones need no lock.
// ATOMIC-NOT: atomicrmw {{.*}} addrspace(3)
// ATOMIC: fmul <16 x float>
// ATOMIC-NOT: atomicrmw {{.*}} addrspace(3)
// ATOMIC: atomicrmw add ptr addrspace(1)
// ATOMIC-NOT: atomicrmw {{.*}} addrspace(3)
kernel void atomic(global float *x, global int *bins, local int *count) {
  float v = x[get_global_id(0)];
  for (int i = 0; i < bins[0]; i++)
    v = v * v * v + 1;
  atomic_inc(count);
  atomic_inc(&bins[(int)v]);
}

// RECORD-NOT: masked.gather
// RECORD: load <32 x float>
// RECORD-NOT: masked.gather
kernel void record(global const float2 *in, global float *out) {
  float2 z = in[get_global_id(0)];
  out[get_global_id(0)] = z.x * z.x - z.y;
}

// WHOLE: its vectors stay whole
// WHOLE: load from in: contiguous
kernel void whole(global const float4 *in, global float4 *out) {
  out[get_global_id(0)] += in[get_global_id(0)];
}

// NARROW: lanes from neighbouring groups
// NARROW: 16 lanes
kernel void narrow(global int *out) {
  out[get_group_id(0)] = get_local_id(0) + get_global_id(0);
}

// A sub-group that spans two rows is still one vector, with no exchange through memory.
// TILE: lanes from rows laid end to end
// TILE: region 0, {{.*}}: 16 lanes
// TILE-NOT: region 1
kernel void tile(global float *x) {
  size_t at = get_global_id(1) * get_global_size(0) + get_global_id(0);
  x[at] = sub_group_reduce_add(x[at]);
}

// LOCK: scalar, because a loop may spin on a lock
kernel void lock(volatile global int *state) {
  while (atomic_cmpxchg(state, 0, 1))
    ;
  state[1]++;
  atomic_xchg(state, 0);
}

// The high half of a product is made of products of 32 bits.
// RUN(HIGH) on AVX512 AVX2 NEON: --kernel=high_product --lanes=4 --stop-after=finish
// HIGH-NOT: x i128>
// HIGH: mul {{.*}}<4 x i64>
// HIGH-NOT: x i128>
kernel void high_product(global ulong *x, ulong y) {
  x[get_global_id(0)] = mul_hi(mul_hi(x[get_global_id(0)], y), 0xd2e7470ee14c6c93UL);
}
