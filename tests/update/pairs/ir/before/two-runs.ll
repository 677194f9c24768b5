; RUN: opt -S -passes=instsimplify < %s | FileCheck %s --check-prefixes=CHECK,SIMPLE
; RUN: opt -S -passes=instcombine < %s | FileCheck %s --check-prefixes=CHECK,COMBINED

@mask = global i32 255
@0 = private constant i8 1

define void @same() nounwind {
  call void @same() cold
  store ptr @0, ptr @mask
  ret void
}

define i32 @differs(i32 %x) {
  fence acquire
  %r = mul i32 %x, 8
  ret i32 %r
}
