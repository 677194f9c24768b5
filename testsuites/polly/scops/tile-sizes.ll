; REQUIRES: polly
; RUN: opt -disable-output -passes='polly-custom<opt-isl;ast>' -polly-process-unprofitable -polly-use-llvm-names -polly-tile-sizes=64,8 -polly-print-ast %s | FileCheck %s

; Protects: each dimension takes its own size from -polly-tile-sizes.

; CHECK:      // 1st level tiling - Tiles
; CHECK-NEXT: for (int c0 = 0; c0 <= 3; c0 += 1)
; CHECK-NEXT:   for (int c1 = 0; c1 <= 31; c1 += 1) {
; CHECK-NEXT:     // 1st level tiling - Points
; CHECK-NEXT:     for (int c2 = 0; c2 <= 63; c2 += 1)
; CHECK-NEXT:       for (int c3 = 0; c3 <= 7; c3 += 1)
; CHECK-NEXT:         Stmt_column(64 * c0 + c2, 8 * c1 + c3);

define void @transpose(ptr noalias %a, ptr noalias %b) {
entry:
  br label %row

row:
  %i = phi i64 [ 0, %entry ], [ %i.next, %row.end ]
  br label %column

column:
  %j = phi i64 [ 0, %row ], [ %j.next, %column ]
  %from = getelementptr inbounds [256 x float], ptr %a, i64 %j, i64 %i
  %value = load float, ptr %from
  %to = getelementptr inbounds [256 x float], ptr %b, i64 %i, i64 %j
  store float %value, ptr %to
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, 256
  br i1 %j.more, label %column, label %row.end

row.end:
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 256
  br i1 %i.more, label %row, label %exit

exit:
  ret void
}
