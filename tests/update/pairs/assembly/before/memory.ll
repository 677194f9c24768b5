; RUN: llc -mtriple=x86_64 -mattr=+avx < %s | FileCheck %s

@counter = dso_local global i32 0

define i32 @seventh(i32, i32, i32, i32, i32, i32, i32 %g) nounwind {
  store i32 %g, ptr @counter
  ret i32 %g
}

define <4 x i32> @swap(ptr %p) nounwind {
  %v = load <4 x i32>, ptr %p
  %r = shufflevector <4 x i32> %v, <4 x i32> poison, <4 x i32> <i32 1, i32 0, i32 3, i32 2>
  ret <4 x i32> %r
}
