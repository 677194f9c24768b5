; RUN: opt -disable-output -passes='print<delinearization>' %s 2>&1 | FileCheck %s

; Protects: a[i * m + j] is recovered as a[i][j], with rows of m elements.

define void @clear(ptr %a, i64 %n, i64 %m) {
entry:
  br label %row

row:
  %i = phi i64 [ 0, %entry ], [ %i.next, %row.end ]
  br label %column

column:
  %j = phi i64 [ 0, %row ], [ %j.next, %column ]
  %start = mul nsw i64 %i, %m
  %index = add nsw i64 %start, %j
  %slot = getelementptr inbounds float, ptr %a, i64 %index
  store float 0.0, ptr %slot
  %j.next = add nuw nsw i64 %j, 1
  %j.more = icmp slt i64 %j.next, %m
  br i1 %j.more, label %column, label %row.end

row.end:
  %i.next = add nuw nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %row, label %exit

exit:
  ret void
}
