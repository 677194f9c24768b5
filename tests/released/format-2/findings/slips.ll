; RUN: opt -S -passes=instsimplify < %s | FileCheck %s
; RUN opt -S -passes=verify < %s

; OTHER-LABEL: @same(
define i32 @same(i32 %x) {
; CHECK-LABEL: @same(
; CHECK-NXET: ret i32 %x
; CHECK-next: }
; CHECK-NOT: {{%\d}} = add
  %y = add i32 %x, 0
  ret i32 %y
}

define i32 @unchecked(i32 %x) {
  %y = mul i32 %x, 3
  ret i32 %y
}
