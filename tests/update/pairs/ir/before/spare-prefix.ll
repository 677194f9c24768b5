; RUN: opt -S < %s | FileCheck %s --check-prefixes=CHECK,PLAIN
; RUN: opt -S -passes=dce < %s | FileCheck %s --check-prefixes=CHECK,CLEANED

define void @idle() {
  ret void
}
