; RUN: opt -S -passes=loop-unroll -mtriple=aarch64-linux-gnu -mcpu=falkor %s | FileCheck %s

; Protects: a loop with four strided loads is not unrolled for Falkor at all, since eight would be too many.

define i32 @sum_four(ptr %a, ptr %b, ptr %c, ptr %d) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %with.d, %loop ]
  %a.slot = getelementptr inbounds i32, ptr %a, i64 %i
  %a.value = load i32, ptr %a.slot
  %b.slot = getelementptr inbounds i32, ptr %b, i64 %i
  %b.value = load i32, ptr %b.slot
  %c.slot = getelementptr inbounds i32, ptr %c, i64 %i
  %c.value = load i32, ptr %c.slot
  %d.slot = getelementptr inbounds i32, ptr %d, i64 %i
  %d.value = load i32, ptr %d.slot
  %with.a = add i32 %sum, %a.value
  %with.b = add i32 %with.a, %b.value
  %with.c = add i32 %with.b, %c.value
  %with.d = add i32 %with.c, %d.value
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 1024
  br i1 %more, label %loop, label %exit

exit:
  ret i32 %with.d
}
