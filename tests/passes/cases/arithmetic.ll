; Only a division by a harmless constant stays an instruction, and what could differ from one
; width to another is decided at once.
; RUN(CHECK): --pass=arithmetic
define spir_kernel void @k(ptr addrspace(1) %out, i32 %a, i32 %b, float %x) {
; CHECK: call i32 @__weir_divide.sdiv.i32(i32 %a, i32 %b)
  %unknown = sdiv i32 %a, %b
; CHECK: call i32 @__weir_divide.srem.i32(i32 %a, i32 -1)
  %overflows = srem i32 %a, -1
; CHECK: udiv i32 %a, 7
  %harmless = udiv i32 %a, 7
; CHECK: call float @llvm.fma.f32(
  %fused = call float @llvm.fmuladd.f32(float %x, float %x, float %x)
; CHECK: fcmp ogt float %x, 0.0
; CHECK-NOT: call {{.*}}minnum
  %either_zero = call float @llvm.minnum.f32(float %x, float 0.0)
; CHECK: store i32 0,
  store i32 poison, ptr addrspace(1) %out
  ret void
}
