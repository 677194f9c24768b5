; RUN: env llc -mtriple=riscv64 < %s | FileCheck %s

define i32 @seven() nounwind {
  ret i32 7
}
