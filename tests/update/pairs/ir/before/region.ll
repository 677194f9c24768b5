; RUN: opt -S < %s | FileCheck %s

; UTC_ARGS: --disable
define i8 @by_hand() {
; CHECK: ret i8 1
  ret i8 1
}
; UTC_ARGS: --enable

define i8 @generated() {
  ret i8 2
}
