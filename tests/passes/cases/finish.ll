; LLVM may divide to count a loop's trips, ahead of the test that keeps a step of 0 away. The twin
; that runs is tests/barriers/cases/masked-trip-count.cl.
; RUN(CHECK): --pass=finish
; RUN(UNOPTIMISED): --pass=finish -O0
define i32 @k(i32 %n, i32 %step, ptr %out) {
; CHECK: [[STEP:%[0-9]+]] = call i32 @llvm.umax.i32(i32 %{{[0-9]+}}, i32 1)
; CHECK: udiv i32 %n, [[STEP]]
; UNOPTIMISED: udiv i32 %n, %step
  %trips = udiv i32 %n, %step
  store i32 %trips, ptr %out
; CHECK: udiv i32 %n, 7
  %harmless = udiv i32 %n, 7
  ret i32 %harmless
}
