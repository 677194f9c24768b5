; RUN: opt -S -passes=loop-deletion %s | FileCheck %s

; Protects: a loop that may never end is kept, though it has no effects.

define void @may_step_over(i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 2
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
