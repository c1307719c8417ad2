; Flow becomes two-way branches and hints go. A call that is no hint stays.
; RUN(CHECK): --pass=normalise
define spir_kernel void @k(ptr addrspace(1) %out, i32 %n, i1 %holds) {
entry:
; CHECK-LABEL: entry:
; CHECK-NOT: {{llvm.assume|switch i32}}
  call void @llvm.assume(i1 %holds)
  switch i32 %n, label %done [ i32 1, label %one
                               i32 7, label %seven ]
one:
; CHECK: store i32 1, {{.*}} !tbaa
  store i32 1, ptr addrspace(1) %out
  br label %done
seven:
; CHECK: call void @llvm.memset
  call void @llvm.memset.p1.i32(ptr addrspace(1) %out, i8 0, i32 %n, i1 false)
  br label %done
; CHECK-NOT: never:
never:
  br label %done
done:
  ret void
}
