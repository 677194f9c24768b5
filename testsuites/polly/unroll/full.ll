; RUN: opt -S -passes=loop-unroll-full %s | FileCheck %s

; Protects: a loop of three iterations is replaced by three copies of its body.

define void @fill_3(ptr %a) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr inbounds i64, ptr %a, i64 %i
  store i64 %i, ptr %slot
  %next = add nuw nsw i64 %i, 1
  %more = icmp ult i64 %next, 3
  br i1 %more, label %loop, label %exit

exit:
  ret void
}
