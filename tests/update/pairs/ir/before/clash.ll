; RUN: opt -S -passes=instsimplify < %s | FileCheck %s
; RUN: opt -S -passes=instcombine < %s | FileCheck %s

define i8 @alike(i8 %x) {
  ret i8 %x
}

define i8 @unlike(i8 %x) {
  %r = mul i8 %x, 4
  ret i8 %r
}
