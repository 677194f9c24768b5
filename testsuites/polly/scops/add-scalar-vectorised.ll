; REQUIRES: polly
; RUN: opt -S -O3 -polly -polly-position=early -polly-process-unprofitable -polly-invariant-load-hoisting -mtriple=x86_64-unknown-linux-gnu -mattr=+avx2 %s | FileCheck %s

; Protects: at -O3 with -polly, the loop that Polly writes for the [1,784] addition is vectorised eight floats wide.

; CHECK-LABEL: define void @"add[shape=1x784,scalar=true].v1"(
; CHECK:         [[SCALAR:%polly.access.scalar.load]] = load float, ptr %scalar
; CHECK:         [[FIRST:%.*]] = insertelement <8 x float> poison, float [[SCALAR]], i64 0
; CHECK-NEXT:    [[SPLAT:%.*]] = shufflevector <8 x float> [[FIRST]], <8 x float> poison, <8 x i32> zeroinitializer
; CHECK:         [[SUM:%.*]] = fadd <8 x float> {{.*}}[[SPLAT]]
; CHECK:         store <8 x float> [[SUM]], ptr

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
