; RUN: opt -S < %s | FileCheck %s

@limit = global i32 4096
@spare = global i32 7

define i32 @first(i32 %x) nounwind {
  %tmp1 = load i32, ptr @limit
  %sum = add i32 %tmp1, %x
  call void @log_a1b2(i32 %sum) cold
  ret i32 %sum
}

define void @second() {
  store i32 0, ptr @spare
  ret void
}

declare void @log_a1b2(i32)
