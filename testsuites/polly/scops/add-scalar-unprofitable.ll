; REQUIRES: polly
; RUN: opt -disable-output -passes='polly-custom<ast>' -polly-process-unprofitable -polly-use-llvm-names -polly-print-ast %s | FileCheck %s
; RUN: opt -S -passes='polly-custom<codegen>' %s | FileCheck %s --check-prefix=DEFAULT --implicit-check-not=polly.

; Protects: adding a scalar to a [1,784] array is too small for Polly unless -polly-process-unprofitable asks for it.

; CHECK-LABEL: :: isl ast :: add[shape=1x784,scalar=true].v1 ::
; CHECK:       for (int c1 = 0; c1 <= 783; c1 += 1)
; CHECK-NEXT:    Stmt_column(0, c1);

; DEFAULT: define void @"add[shape=1x784,scalar=true].v1"(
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
