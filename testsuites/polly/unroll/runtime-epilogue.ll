; RUN: opt -S -passes=loop-unroll -unroll-runtime -unroll-count=2 -unroll-runtime-epilog=true %s | FileCheck %s

; Protects: with a count known only at run time, the odd iteration runs after the unrolled loop.

define void @fill(ptr %a, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr inbounds i64, ptr %a, i64 %i
  store i64 %i, ptr %slot
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
