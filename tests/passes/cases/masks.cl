// Where there are no mask registers, a mask that outlives its block has 32 bits for each lane.
// masks_across_blocks in tests/kernels/forms.inc is a twin that runs.
// RUN(CHECK) on AVX512 AVX2 NEON: --lanes=4 --copies=1 --compact --emit=llvm -o -
// CHECK-AVX512-NOT: %mask{{.*}} = phi <4 x i32>
// CHECK-AVX512: phi <4 x i1>
// CHECK-AVX512-NOT: %mask{{.*}} = phi <4 x i32>
// CHECK-AVX2-NOT: phi <4 x i1>
// CHECK-AVX2: [[MASK:%mask[.a-z0-9]*]] = phi <4 x i32>
// CHECK-AVX2: and <4 x i32> {{.*}}[[MASK]]
// CHECK-AVX2-NOT: phi <4 x i1>
// CHECK-NEON-NOT: phi <4 x i1>
// CHECK-NEON: [[MASK:%mask[.a-z0-9]*]] = phi <4 x i32>
// CHECK-NEON: and <4 x i32> {{.*}}[[MASK]]
// CHECK-NEON-NOT: phi <4 x i1>
//
// RUN(BEFORE) on AVX2 NEON: --lanes=4 --copies=1 --compact --stop-after=finish
// BEFORE: phi <4 x i1>
kernel void masks(global float *x, float limit) {
  float v = x[get_global_id(0)];
  while (v < limit)
    v *= 3;
  x[get_global_id(0)] = v;
}
