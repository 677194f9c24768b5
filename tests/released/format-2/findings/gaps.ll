; RUN: opt -S -passes=instcombine < %s | FileCheck %s

; CHECK-LABEL: @first(
; CHECK: shl i32
; CHECK-NEXT: ret i32
define i32 @first(i32 %x) {
  %y = add i32 %x, 1
  ret i32 %y
}

define i32 @second(i32 %x) {
  %y = mul i32 %x, 8
  ret i32 %y
}
