; RUN: opt -S < %s | FileCheck %s --check-prefixes=CHECK,PLAIN --allow-unused-prefixes
; RUN: opt -S -passes=dce < %s | FileCheck %s --check-prefixes=CHECK,CLEANED --allow-unused-prefixes

define void @idle() {
  ret void
}
