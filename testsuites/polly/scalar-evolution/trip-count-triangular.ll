; RUN: opt -disable-output -passes='print<scalar-evolution>' %s 2>&1 | FileCheck %s

; Protects: the count of an inner loop that stops at the diagonal is a recurrence of the outer loop.

define void @lower_triangle(ptr %a) {
entry:
  br label %row

row:
  %i = phi i64 [ 0, %entry ], [ %i.next, %row.end ]
  br label %column

column:
  %j = phi i64 [ 0, %row ], [ %j.next, %column ]
  %slot = getelementptr inbounds [16 x i64], ptr %a, i64 %i, i64 %j
  store i64 1, ptr %slot
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp ne i64 %j, %i
  br i1 %j.more, label %column, label %row.end

row.end:
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, 16
  br i1 %i.more, label %row, label %exit

exit:
  ret void
}
