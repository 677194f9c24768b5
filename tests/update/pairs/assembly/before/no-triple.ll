; RUN: llc -march=sparc < %s | FileCheck %s

define i32 @seven() nounwind {
  ret i32 7
}
