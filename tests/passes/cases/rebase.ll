; A pointer that walks through one object becomes an offset. One that may be either stays.
; RUN(CHECK): --pass=rebase
define spir_kernel void @k(ptr addrspace(1) %a, ptr addrspace(1) %b, i1 %more) {
entry:
; CHECK: %either = select i1 %more, ptr addrspace(1) %a, ptr addrspace(1) %b
  %either = select i1 %more, ptr addrspace(1) %a, ptr addrspace(1) %b
  br label %loop
loop:
; CHECK: [[OFFSET:%p[0-9]*]] = phi i64 [ 0, %entry ], [ [[NEXT:%[0-9]+]], %loop ]
; CHECK: getelementptr i8, ptr addrspace(1) %a, i64 [[OFFSET]]
; CHECK: [[NEXT]] = add i64 [[OFFSET]], 12
  %p = phi ptr addrspace(1) [ %a, %entry ], [ %next, %loop ]
  store ptr addrspace(1) %either, ptr addrspace(1) %p
  %next = getelementptr i32, ptr addrspace(1) %p, i64 3
  br i1 %more, label %loop, label %done
done:
  ret void
}
