; RUN: opt -disable-output -mtriple=x86_64 -passes='print<cost-model>' < %s 2>&1 | FileCheck %s

define i64 @divide(i64 %a, i64 %b) {
  %q = udiv i64 %a, %b
  %r = add i64 %q, 1
  ret i64 %r
}

define void @idle() {
  ret void
}
