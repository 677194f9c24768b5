; RUN: opt -S -passes=loop-simplifycfg %s | FileCheck %s

; Protects: a branch on a constant in a loop is folded, and the block that it never reaches goes.

define void @tracing_off(ptr %a, ptr %trace, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  br i1 false, label %log, label %latch

log:
  store i64 %i, ptr %trace
  br label %latch

latch:
  %slot = getelementptr inbounds i64, ptr %a, i64 %i
  store i64 %i, ptr %slot
  %next = add nuw nsw i64 %i, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
