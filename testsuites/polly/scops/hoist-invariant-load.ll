; REQUIRES: polly
; RUN: opt -disable-output -passes='polly-custom<scops>' -polly-process-unprofitable -polly-use-llvm-names -polly-invariant-load-hoisting -polly-print-scops %s | FileCheck %s

; Protects: a load from an address that no iteration changes or writes leaves the statement, and is made once.

; CHECK-LABEL: Function: scale
; CHECK:       Invariant Accesses: {
; CHECK-NEXT:    ReadAccess :=
; CHECK-NEXT:      { Stmt_loop[i0] -> MemRef_factor[0] };
; CHECK-NEXT:    Execution Context: { : }
; CHECK-NEXT:  }
; CHECK:       Statements {
; CHECK-NOT:     MemRef_factor

define void @scale(ptr noalias %a, ptr noalias %factor) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr inbounds float, ptr %a, i64 %i
  %value = load float, ptr %slot
  %by = load float, ptr %factor
  %scaled = fmul float %value, %by
  store float %scaled, ptr %slot
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, 100
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
