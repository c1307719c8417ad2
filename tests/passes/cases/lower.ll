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
  ret void
}

declare i32 @__weir_divide.udiv.i32(i32, i32)
declare <4 x i32> @__weir_divide.udiv.v4i32(<4 x i32>, <4 x i32>)
