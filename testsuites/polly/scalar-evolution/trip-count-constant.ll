; RUN: opt -disable-output -passes='print<scalar-evolution>' %s 2>&1 | FileCheck %s

; Protects: a loop from 3 to 100 in steps of 7 is known to run 14 times.

define void @every_seventh(ptr %a) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 3, %entry ], [ %next, %loop ]
  %slot = getelementptr inbounds i64, ptr %a, i64 %i
  store i64 %i, ptr %slot
  %next = add nuw nsw i64 %i, 7
  %more = icmp ult i64 %next, 100
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
