; RUN: opt -S -passes=slp-vectorizer -mtriple=amdgcn-amd-amdhsa -mcpu=hawaii %s | FileCheck %s --check-prefix=GFX7
; RUN: opt -S -passes=slp-vectorizer -mtriple=amdgcn-amd-amdhsa -mcpu=fiji %s | FileCheck %s --check-prefix=GFX8
; RUN: opt -S -passes=slp-vectorizer -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s | FileCheck %s --check-prefix=GFX9

; Protects: pairs of i16 additions and multiplications are packed, but not on GFX7.

define void @add_2_shorts(ptr addrspace(3) %a, ptr addrspace(3) %b, ptr addrspace(3) %out) {
  %a.1.ptr = getelementptr inbounds i16, ptr addrspace(3) %a, i32 1
  %b.1.ptr = getelementptr inbounds i16, ptr addrspace(3) %b, i32 1
  %out.1.ptr = getelementptr inbounds i16, ptr addrspace(3) %out, i32 1
  %a0 = load i16, ptr addrspace(3) %a, align 4
  %a1 = load i16, ptr addrspace(3) %a.1.ptr, align 2
  %b0 = load i16, ptr addrspace(3) %b, align 4
  %b1 = load i16, ptr addrspace(3) %b.1.ptr, align 2
  %r0 = add i16 %a0, %b0
  %r1 = add i16 %a1, %b1
  store i16 %r0, ptr addrspace(3) %out, align 4
  store i16 %r1, ptr addrspace(3) %out.1.ptr, align 2
  ret void
}

define void @multiply_2_shorts(ptr addrspace(3) %a, ptr addrspace(3) %b, ptr addrspace(3) %out) {
  %a.1.ptr = getelementptr inbounds i16, ptr addrspace(3) %a, i32 1
  %b.1.ptr = getelementptr inbounds i16, ptr addrspace(3) %b, i32 1
  %out.1.ptr = getelementptr inbounds i16, ptr addrspace(3) %out, i32 1
  %a0 = load i16, ptr addrspace(3) %a, align 4
  %a1 = load i16, ptr addrspace(3) %a.1.ptr, align 2
  %b0 = load i16, ptr addrspace(3) %b, align 4
  %b1 = load i16, ptr addrspace(3) %b.1.ptr, align 2
  %r0 = mul i16 %a0, %b0
  %r1 = mul i16 %a1, %b1
  store i16 %r0, ptr addrspace(3) %out, align 4
  store i16 %r1, ptr addrspace(3) %out.1.ptr, align 2
  ret void
}
