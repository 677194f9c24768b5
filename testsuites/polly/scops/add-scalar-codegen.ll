; REQUIRES: polly
; RUN: opt -S -passes='polly-custom<codegen>,simplifycfg,dce' -polly-process-unprofitable -polly-invariant-load-hoisting %s | FileCheck %s

; Protects: Polly's code for adding a scalar to a [1,784] array loads the scalar once, in a function whose name needs quotes.

; CHECK-LABEL: define void @"add[shape=1x784,scalar=true].v1"(
; CHECK:         [[ADDEND:%polly.access.scalar.load]] = load float, ptr
; CHECK:       polly.loop_header:
; CHECK-NEXT:    %polly.indvar = phi i64 [ 0, {{.*}} ], [ %polly.indvar_next, %polly.loop_header ]
; CHECK:         [[VALUE:%value_p_scalar_]] = load float, ptr
; CHECK-NEXT:    [[SUM:%p_sum]] = fadd float [[VALUE]], [[ADDEND]]
; CHECK:         store float [[SUM]], ptr
; CHECK:         icmp sle i64 %polly.indvar_next, 783

define void @"add[shape=1x784,scalar=true].v1"(ptr noalias %out, ptr noalias %in, ptr noalias %scalar) {
entry:
  br label %row

row:
  %i = phi i64 [ 0, %entry ], [ %i.next, %row.end ]
  br label %column

column:
  %j = phi i64 [ 0, %row ], [ %j.next, %column ]
  %from = getelementptr inbounds [1 x [784 x float]], ptr %in, i64 0, i64 %i, i64 %j
  %value = load float, ptr %from
  %addend = load float, ptr %scalar
  %sum = fadd float %value, %addend
  %to = getelementptr inbounds [1 x [784 x float]], ptr %out, i64 0, i64 %i, i64 %j
  store float %sum, ptr %to
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, 784
  br i1 %j.more, label %column, label %row.end

row.end:
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 1
  br i1 %i.more, label %row, label %exit

exit:
  ret void
}
