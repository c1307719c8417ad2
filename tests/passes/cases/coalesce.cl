// A work-item's accesses to neighbouring fields become one. Twins that run are under "Records" in
// tests/kernels/forms.inc.

// RUN(PAIRS) on AVX512 AVX2 NEON: --kernel=pairs --compact --stop-after=coalesce
// PAIRS: define {{.*}} @pairs.region0(
// PAIRS-NOT: {{load|store}} float
// PAIRS: load <2 x float>
// PAIRS-NOT: {{load|store}} float
// PAIRS: store <2 x float>
// PAIRS-NOT: {{load|store}} float
//
// RUN(WIDE) on AVX512 AVX2 NEON: --kernel=pairs --lanes=4 --local-size=64 --compact --stop-after=vectorise
// WIDE: define {{.*}} @pairs.region0.fast(
// WIDE-NOT: masked.{{gather|scatter}}
// WIDE: load <8 x float>
// WIDE-NOT: masked.{{gather|scatter}}
// WIDE: store <8 x float>
//
// RUN(SAID): --kernel=pairs --compact --explain -o /dev/null
// RUN(APART): --kernel=pairs --method=loops --compact --stop-after=coalesce
kernel void pairs(global const float *in, global float *out) {
  int g = get_global_id(0);
  // SAID: line [[@LINE+1]]: coalesced: 2 loads from in are one
  float x = in[2 * g], y = in[2 * g + 1];
  // SAID: line [[@LINE+1]]: coalesced: 2 stores to out are one
  out[2 * g] = x * y;
  out[2 * g + 1] = x - y;
}

// A load may skip a field, but a store must leave it alone.
// RUN(GAPS): --kernel=gaps --compact --stop-after=coalesce
// GAPS: load <3 x float>
// GAPS-COUNT-2: store float
kernel void gaps(global const float *in, global float *out) {
  int g = get_global_id(0);
  float x = in[4 * g], z = in[4 * g + 2];
  out[4 * g] = x * z;
  out[4 * g + 2] = x - z;
}

// APART: define {{.*}}.region0(
// APART-NOT: x float>
// APART-COUNT-2: load {{(volatile )?}}float
// APART-NOT: x float>

// Each of these loads is contiguous as it is.
// RUN(APART) on AVX512 AVX2 NEON: --kernel=stencil --compact --stop-after=coalesce
kernel void stencil(global const float *in, global float *out) {
  int g = get_global_id(0);
  out[g] = in[g] + in[g + 1];
}

// A load moves over a store only if that is to other memory.
// RUN(APART): --kernel=store_between --compact --stop-after=coalesce
// RUN(DISJOINT): --kernel=store_between --disjoint --compact --stop-after=coalesce
// DISJOINT: load <2 x float>
kernel void store_between(global const float *in, global float *out, global float *last) {
  int g = get_global_id(0);
  out[g] = in[2 * g];
  last[g] = in[2 * g + 1];
}

// RUN(APART): --kernel=volatiles --compact --stop-after=coalesce
kernel void volatiles(volatile global const float *in, global float *out) {
  int g = get_global_id(0);
  out[g] = in[2 * g] + in[2 * g + 1];
}

// Offsets leave a vector two at a time, and a record that is only copied is never taken apart.
// RUN(COPIED): --kernel=copy_through --local-size=64 --lanes=16 --compact --disjoint --stop-after=coalesce
// COPIED: [[RECORD:%[0-9]+]] = load <4 x float>
// COPIED: store <4 x float> [[RECORD]]
// RUN(OFFSETS) on AVX512 AVX2 NEON: --kernel=copy_through --local-size=64 --lanes=16 --compact --disjoint --stop-after=pairs
// OFFSETS: [[PAIR:%[0-9]+]] = extractelement <8 x i64>
// OFFSETS-NEXT: and i64 [[PAIR]], 4294967295
// OFFSETS-NEXT: lshr i64 [[PAIR]], 32
kernel void copy_through(global const int *index, global const float *in, global float *out) {
  int id = get_global_id(0);
  global const float *from = in + 4 * index[id];
  float a = from[0], b = from[1], c = from[2], d = from[3];
  out[4 * id] = a, out[4 * id + 1] = b, out[4 * id + 2] = c, out[4 * id + 3] = d;
}

// Scalar code moves a struct whole, and keeps more of the misses in flight.
// RUN(STRUCT): --kernel=reorder --compact --disjoint --explain -o /dev/null
// STRUCT: 1 lane x 1 copy
struct six {
  float a, b, c, d, e, f;
};
kernel void reorder(global const int *index, global const struct six *in, global struct six *out) {
  out[get_global_id(0)] = in[index[get_global_id(0)]];
}
