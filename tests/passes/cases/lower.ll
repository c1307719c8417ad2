; Divisions get their guards, and an atomic that only one thread can see becomes plain. Twins that run
; are tests/barriers/cases/division-*.cl and masked-atomic.cl.
; RUN(CHECK): --pass=lower
define void @k(ptr %out, i32 %a, i32 %b, <4 x i32> %as, <4 x i32> %bs) {
; CHECK: [[DIVISOR:%[0-9]+]] = select i1 %{{[0-9]+}}, i32 1, i32
; CHECK: udiv i32 %a, [[DIVISOR]]
  %scalar = call i32 @__weir_divide.udiv.i32(i32 %a, i32 %b)
; CHECK: fdiv <4 x double>
  %vector = call <4 x i32> @__weir_divide.udiv.v4i32(<4 x i32> %as, <4 x i32> %bs)
; CHECK: [[OLD:%[0-9a-z]+]] = load i32, ptr %out
; CHECK: [[NEW:%[0-9]+]] = add i32 [[OLD]], %a
; CHECK: store i32 [[NEW]], ptr %out
  %private = atomicrmw add ptr %out, i32 %a syncscope("singlethread") monotonic
; CHECK: atomicrmw add ptr %out, i32 %b monotonic
  %shared = atomicrmw add ptr %out, i32 %b monotonic
; A divisor that the lanes share is divided into a little more than 1.
; CHECK: [[INVERSE:%[0-9]+]] = fdiv <4 x double> splat (double 0x3FF0000000000004)
; CHECK: fmul <4 x double> %{{[0-9]+}}, [[INVERSE]]
  %splat = shufflevector <4 x i32> %bs, <4 x i32> poison, <4 x i32> zeroinitializer
  %by_one = call <4 x i32> @__weir_divide.udiv.v4i32(<4 x i32> %as, <4 x i32> %splat)
  ret void
}

declare i32 @__weir_divide.udiv.i32(i32, i32)
declare <4 x i32> @__weir_divide.udiv.v4i32(<4 x i32>, <4 x i32>)
