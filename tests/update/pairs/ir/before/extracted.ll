; RUN: llvm-extract -S --func=kept %s | FileCheck %s

define i8 @kept(i8 %x) {
  ret i8 %x
}
