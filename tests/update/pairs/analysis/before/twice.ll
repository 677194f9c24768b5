; RUN: opt -disable-output -passes='print<scalar-evolution>' < %s 2>&1 | FileCheck %s

define i32 @twice(i32 %x) {
  %r = add i32 %x, %x
  ret i32 %r
}
