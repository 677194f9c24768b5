; RUN: opt -S -passes=slp-vectorizer,instcombine -mtriple=amdgcn -mcpu=hawaii %s | FileCheck %s --check-prefix=GFX7
; RUN: opt -S -passes=slp-vectorizer,instcombine -mtriple=amdgcn -mcpu=gfx900 %s | FileCheck %s --check-prefix=GFX9

define <2 x i16> @add(<2 x i16> %v) {
  %a = extractelement <2 x i16> %v, i64 0
  %b = extractelement <2 x i16> %v, i64 1
  %a1 = add i16 %a, 1
  %b1 = add i16 %b, 1
  %low = insertelement <2 x i16> poison, i16 %a1, i64 0
  %both = insertelement <2 x i16> %low, i16 %b1, i64 1
  ret <2 x i16> %both
}
