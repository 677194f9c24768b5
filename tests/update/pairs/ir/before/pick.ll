; RUN: opt -S < %s | FileCheck %s

define i32 @pick(i32 %x, ptr %p) nounwind {
entry:
  %0 = load i32, ptr %p, align 4, !tbaa !0
  switch i32 %x, label %other [
    i32 1, label %done
  ]

other:
  br label %done

done:
  %r.0 = phi i32 [ %0, %entry ], [ 0, %other ]
  ret i32 %r.0
}

!0 = !{!1, !1, i64 0}
!1 = !{!"int", !2}
!2 = !{!"root"}
