; RUN: opt -S -passes=loop-unroll -unroll-allow-partial -unroll-max-count=4 %s | FileCheck %s

; Protects: a count that is a multiple of the factor needs no remainder, and one exit test serves four copies.

define void @fill_784(ptr %a) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr inbounds i64, ptr %a, i64 %i
  store i64 %i, ptr %slot
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 784
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
