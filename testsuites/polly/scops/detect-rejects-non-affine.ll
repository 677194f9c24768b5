; REQUIRES: polly
; RUN: opt -disable-output -passes='polly-custom<detect>' -polly-process-unprofitable -polly-print-detect -polly-detect-track-failures -pass-remarks-missed=polly-detect %s 2>&1 | FileCheck %s --implicit-check-not='Valid Region'

; Protects: a[i * i] is not affine, so its loop is no SCoP, and the remark says why.

; CHECK: The array subscript of "a" is not affine

define void @mark_squares(ptr %a) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %square = mul nsw i64 %i, %i
  %slot = getelementptr inbounds float, ptr %a, i64 %square
  store float 1.0, ptr %slot
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, 100
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
