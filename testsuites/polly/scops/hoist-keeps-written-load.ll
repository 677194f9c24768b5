; REQUIRES: polly
; RUN: opt -disable-output -passes='polly-custom<scops>' -polly-process-unprofitable -polly-use-llvm-names -polly-invariant-load-hoisting -polly-print-scops %s | FileCheck %s

; Protects: a load from a fixed address that the loop also writes is not hoisted.

; CHECK-LABEL: Function: accumulate
; CHECK:       Invariant Accesses: {
; CHECK-NEXT:  }
; CHECK:       Statements {
; CHECK:         ReadAccess :=
; CHECK:           { Stmt_loop[i0] -> MemRef_total[0] };
; CHECK-NEXT:    MustWriteAccess :=
; CHECK-NEXT:      { Stmt_loop[i0] -> MemRef_total[0] };

define void @accumulate(ptr noalias %a, ptr noalias %total) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr inbounds float, ptr %a, i64 %i
  %value = load float, ptr %slot
  %old = load float, ptr %total
  %new = fadd float %old, %value
  store float %new, ptr %total
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, 100
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
