; RUN: llc -mtriple=i686 -stop-after=finalize-isel < %s | FileCheck %s

define i32 @argument(i32 %x) {
  ret i32 %x
}

define void @idle(i8 %unused) {
  ret void
}
