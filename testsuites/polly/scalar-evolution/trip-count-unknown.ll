; RUN: opt -disable-output -passes='print<scalar-evolution>' %s 2>&1 | FileCheck %s

; Protects: a loop that ends on a loaded value has no count, and none is made up.

define i64 @find_zero(ptr %a) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr inbounds i64, ptr %a, i64 %i
  %value = load i64, ptr %slot
  %next = add nuw nsw i64 %i, 1
  %more = icmp ne i64 %value, 0
  br i1 %more, label %loop, label %exit

exit:
  ret i64 %i
}
