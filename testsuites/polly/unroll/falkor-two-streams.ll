; RUN: opt -S -passes=loop-unroll -mtriple=aarch64-linux-gnu -mcpu=falkor %s | FileCheck %s

; Protects: Falkor's prefetcher follows seven strided loads, so a loop with two is unrolled only twice.

define i32 @sum_two(ptr %a, ptr %b) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %sum = phi i32 [ 0, %entry ], [ %with.b, %loop ]
  %a.slot = getelementptr inbounds i32, ptr %a, i64 %i
  %a.value = load i32, ptr %a.slot
  %b.slot = getelementptr inbounds i32, ptr %b, i64 %i
  %b.value = load i32, ptr %b.slot
  %with.a = add i32 %sum, %a.value
  %with.b = add i32 %with.a, %b.value
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 1024
  br i1 %more, label %loop, label %exit

exit:
  ret i32 %with.b
}
