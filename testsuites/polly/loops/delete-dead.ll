; RUN: opt -S -passes=loop-deletion %s | FileCheck %s

; Protects: a loop with a known count, no effects and no result in use is deleted.

define void @idle(i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
