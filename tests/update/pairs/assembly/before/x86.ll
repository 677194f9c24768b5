; RUN: llc -mtriple=i686 -mattr=+sse2 < %s | FileCheck %s --check-prefixes=CHECK,X86
; RUN: llc -mtriple=x86_64 < %s | FileCheck %s --check-prefixes=CHECK,X64

define <4 x i32> @reverse(<4 x i32> %v) {
  %r = shufflevector <4 x i32> %v, <4 x i32> poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  ret <4 x i32> %r
}

define <4 x float> @offset(<4 x float> %v, ptr %p) {
  store i8 0, ptr %p
  %r = fadd <4 x float> %v, <float 1.0, float 2.0, float 3.0, float 4.0>
  ret <4 x float> %r
}
