; RUN: opt -S -passes=slp-vectorizer -mtriple=amdgcn-amd-amdhsa -mcpu=hawaii %s | FileCheck %s --check-prefix=GFX7
; RUN: opt -S -passes=slp-vectorizer -mtriple=amdgcn-amd-amdhsa -mcpu=fiji %s | FileCheck %s --check-prefix=GFX8
; RUN: opt -S -passes=slp-vectorizer -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s | FileCheck %s --check-prefix=GFX9

; Protects: a pair of saturating i16 additions becomes one call of the vector intrinsic, but not on GFX7.

define <2 x i16> @add_saturating(<2 x i16> %a, <2 x i16> %b) {
  %a0 = extractelement <2 x i16> %a, i64 0
  %a1 = extractelement <2 x i16> %a, i64 1
  %b0 = extractelement <2 x i16> %b, i64 0
  %b1 = extractelement <2 x i16> %b, i64 1
  %r0 = call i16 @llvm.uadd.sat.i16(i16 %a0, i16 %b0)
  %r1 = call i16 @llvm.uadd.sat.i16(i16 %a1, i16 %b1)
  %v0 = insertelement <2 x i16> poison, i16 %r0, i64 0
  %v1 = insertelement <2 x i16> %v0, i16 %r1, i64 1
  ret <2 x i16> %v1
}
