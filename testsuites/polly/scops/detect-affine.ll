; REQUIRES: polly
; RUN: opt -disable-output -passes='polly-custom<scops>' -polly-process-unprofitable -polly-use-llvm-names -polly-print-scops %s | FileCheck %s

; Protects: a loop with affine bounds and subscripts is a SCoP, with the domain and the accesses of its source.

; CHECK-LABEL: Function: double_each
; CHECK-NEXT:  Region: %loop---%exit
; CHECK-NEXT:  Max Loop Depth: 1
; CHECK:       Domain :=
; CHECK-NEXT:    { Stmt_loop[i0] : 0 <= i0 <= 99 };
; CHECK:       ReadAccess :=
; CHECK-NEXT:    { Stmt_loop[i0] -> MemRef_a[i0] };
; CHECK-NEXT:  MustWriteAccess :=
; CHECK-NEXT:    { Stmt_loop[i0] -> MemRef_a[i0] };

define void @double_each(ptr %a) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr inbounds float, ptr %a, i64 %i
  %value = load float, ptr %slot
  %twice = fmul float %value, 2.0
  store float %twice, ptr %slot
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, 100
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
