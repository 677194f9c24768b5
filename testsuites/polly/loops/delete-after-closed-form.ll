; RUN: opt -S -passes='loop(indvars,loop-deletion)' %s | FileCheck %s

; Protects: a sum is replaced by its closed form, after which its loop is dead.

define i64 @five_times(i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i64 [ 0, %entry ], [ %total, %loop ]
  %total = add i64 %sum, 5
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret i64 %total
}
