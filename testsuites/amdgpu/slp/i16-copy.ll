; RUN: opt -S -passes=slp-vectorizer -mtriple=amdgcn-amd-amdhsa -mcpu=hawaii %s | FileCheck %s --check-prefix=GFX7
; RUN: opt -S -passes=slp-vectorizer -mtriple=amdgcn-amd-amdhsa -mcpu=fiji %s | FileCheck %s --check-prefix=GFX8
; RUN: opt -S -passes=slp-vectorizer -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s | FileCheck %s --check-prefix=GFX9

; Protects: a pair of i16 loads and stores becomes one of each, but not on GFX7.

define void @copy_2_shorts(ptr addrspace(3) %a, ptr addrspace(3) %out) {
  %a.1.ptr = getelementptr inbounds i16, ptr addrspace(3) %a, i32 1
  %out.1.ptr = getelementptr inbounds i16, ptr addrspace(3) %out, i32 1
  %a0 = load i16, ptr addrspace(3) %a, align 4
  %a1 = load i16, ptr addrspace(3) %a.1.ptr, align 2
  store i16 %a0, ptr addrspace(3) %out, align 4
  store i16 %a1, ptr addrspace(3) %out.1.ptr, align 2
  ret void
}
