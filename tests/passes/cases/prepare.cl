// The passes that bring a kernel into the form in which it is cut. Every kernel that runs is their
// twin.

float helper(float x) {
  return clamp(x, 0.0f, 1.0f);
}

float unused_helper(float x) {
  return -x;
}

// "link" brings in the built-ins that the kernel uses, and drops the program's other functions.
// RUN(LINK) on AVX512 NEON: --kernel=calls --stop-after=link
// LINK-AVX512: target triple = "x86_64
// LINK-NEON: target triple = "aarch64
// LINK-NOT: define {{.*}} @{{unused_helper|sizes}}(
// LINK: define internal {{.*}} @helper(
// LINK-NOT: define {{.*}} @{{unused_helper|sizes}}(
// LINK: define internal {{.*}} @_Z5clampfff(
//
// RUN(INLINE): --kernel=calls --stop-after=inline
// INLINE-NOT: @helper
// INLINE: define {{.*}} @calls(ptr addrspace(1) {{.*}}"weir-restrict"
// INLINE-NOT: {{@helper|clamp.*\(}}
kernel void calls(global float *restrict x) {
  x[get_global_id(0)] = helper(x[get_global_id(0)]);
}

// "promote" takes variables out of memory, unless a debugger is to find them.
// RUN(PROMOTED): --kernel=variables --stop-after=promote
// PROMOTED: define
// PROMOTED-NOT: {{alloca|volatile|arithmetic.fence}}
// RUN(DEBUGGED): --kernel=variables -g -O0 --stop-after=promote
// DEBUGGED: %sum{{.*}} = alloca float
//
// Relaxed math must not see through a volatile variable: tests/kernels/private.c runs such a sum.
// RUN(FENCED): --kernel=variables -cl-fast-relaxed-math --stop-after=promote
// FENCED-NOT: alloca
// FENCED: @llvm.arithmetic.fence
kernel void variables(global float *x) {
  volatile float sum = x[0] + x[1];
  x[2] = sum - x[0];
}

// RUN(POINTED): --kernel=pointed --stop-after=promote
// POINTED: define
// POINTED-NOT: {{alloca|volatile}}
void add_to(volatile float *sum, float term) {
  *sum += term;
}
kernel void pointed(global float *x) {
  volatile float sum = x[0];
  add_to(&sum, x[1]);
  x[2] = sum;
}

// "ids" makes a size a constant where it is known, and "simplify" folds what follows from it.
// RUN(KNOWN): --kernel=sizes --local-size=24 --stop-after=ids
// KNOWN: entry:
// KNOWN-NOT: {{call .*@__weir_local_|%local_size}}
// RUN(UNKNOWN): --kernel=sizes --stop-after=ids
// UNKNOWN: entry:
// UNKNOWN: %local_size.0
// RUN(FOLDED): --kernel=sizes --local-size=24 --stop-after=simplify
// FOLDED: store i32 4,
// RUN(UNFOLDED): --kernel=sizes --local-size=24 -O0 --stop-after=simplify
// UNFOLDED: call {{.*}} @__weir_divide.udiv
kernel void sizes(global uint *out) {
  out[get_local_id(0)] = 100 / (uint)get_local_size(0);
}

// "scalars" splits vectors where lanes will take their place.
// RUN(SPLIT) on AVX512 AVX2 NEON: --kernel=vectors --stop-after=scalars
// SPLIT-NOT: <4 x float>
// SPLIT: fmul float
// SPLIT-NOT: <4 x float>
// RUN(WHOLE): --kernel=vectors --method=loops --stop-after=scalars
// RUN(WHOLE): --kernel=vectors --local-size=1 --stop-after=scalars
// WHOLE: fmul <4 x float>
kernel void vectors(global float *x, int n) {
  float4 v = x[get_local_id(0)] + (float4)(1, 2, 3, 4);
  for (int i = 0; i < n; i++)
    v = v.yzwx * v;
  barrier(CLK_GLOBAL_MEM_FENCE);
  x[get_local_id(0)] = v.x + v.y + v.z + v.w;
}

// "private" interleaves the work-items' arrays, unless a pointer to one escapes.
// RUN(INTERLEAVED): --kernel=array --local-size=64 --lanes=8 --explain -o /dev/null
// INTERLEAVED: store to a: contiguous
kernel void array(global int *out, int n) {
  int a[100];
  for (int i = 0; i < n; i++)
    a[i] = out[get_global_id(0) + i];
  out[get_global_id(0)] = a[n / 2];
}

// RUN(TOGETHER): --kernel=escaping --local-size=64 --lanes=8 --explain -o /dev/null
// TOGETHER: store to a: strided, by 400 bytes
kernel void escaping(global ulong *out, int n) {
  int a[100];
  for (int i = 0; i < n; i += 2)
    a[i] = out[get_global_id(0) + i];
  out[get_global_id(0)] = (ulong)&a[n / 2];
}

// "sub-groups" leaves an operation to the vectoriser only if a vector is a sub-group.
// RUN(LANES) on AVX512 AVX2 NEON: --kernel=sub_group --local-size=64 --stop-after=sub-groups
// LANES-NOT: call {{.*}}barrier
// LANES: call {{.*}} @__weir_shuffle_
// LANES-NOT: call {{.*}}barrier
// RUN(MEMORY): --kernel=sub_group --local-size=64 --method=loops --stop-after=sub-groups
// RUN(MEMORY): --kernel=sub_group --local-size=64 --lanes=2 --stop-after=sub-groups
// MEMORY-NOT: call {{.*}} @__weir_shuffle_
// MEMORY: store i32
// MEMORY-NEXT: call void @__weir_sub_group_barrier
// MEMORY: load i32
// MEMORY-NEXT: call void @__weir_sub_group_barrier
kernel void sub_group(global int *x) {
  x[get_global_id(0)] = sub_group_broadcast(x[get_global_id(0)], 1);
}

// "inductions" splits a counter into its start and a uniform distance, if its step is uniform.
// RUN(STEPS): --kernel=steps --local-size=64 --explain -o /dev/null
// STEPS-DAG: carried even: uniform
// STEPS-DAG: carried uneven: saved
kernel void steps(global int *out, int n, int step) {
  int l = get_local_id(0);
  for (int trip = 0, even = l, uneven = l; trip < n; trip++, even += step, uneven += l) {
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[even] = uneven;
  }
}

// Vectors that fill registers are not split, unless most of the work is on scalars.
// RUN(FILLED) on AVX512 AVX2 NEON: --kernel=mixes --explain -o /dev/null
// FILLED: its vectors stay whole, since they fill registers
// RUN(UNFILLED) on AVX512: --kernel=mixes -DWORD=ulong2 --explain -o /dev/null
// UNFILLED-NOT: they fill registers
#ifndef WORD
#define WORD ulong8
#endif
kernel void mixes(global WORD *state, int rounds) {
  WORD a = state[get_global_id(0)], b = ~a;
  for (int round = 0; round < rounds; round++) {
    a = (a + b) ^ (b >> 7);
    b = (b << 13) + (a * get_global_id(0));
  }
  state[get_global_id(0)] = a ^ b;
}
