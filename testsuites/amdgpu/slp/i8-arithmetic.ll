; RUN: opt -S -passes=slp-vectorizer -mtriple=amdgcn-amd-amdhsa -mcpu=hawaii %s | FileCheck %s --check-prefix=GFX7
; RUN: opt -S -passes=slp-vectorizer -mtriple=amdgcn-amd-amdhsa -mcpu=fiji %s | FileCheck %s --check-prefix=GFX8
; RUN: opt -S -passes=slp-vectorizer -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s | FileCheck %s --check-prefix=GFX9

; Protects: i8 lanes that are loaded, added and stored together become one vector addition.

define void @add_4_bytes(ptr addrspace(3) %a, ptr addrspace(3) %b, ptr addrspace(3) %out) {
  %a.1.ptr = getelementptr inbounds i8, ptr addrspace(3) %a, i32 1
  %a.2.ptr = getelementptr inbounds i8, ptr addrspace(3) %a, i32 2
  %a.3.ptr = getelementptr inbounds i8, ptr addrspace(3) %a, i32 3
  %b.1.ptr = getelementptr inbounds i8, ptr addrspace(3) %b, i32 1
  %b.2.ptr = getelementptr inbounds i8, ptr addrspace(3) %b, i32 2
  %b.3.ptr = getelementptr inbounds i8, ptr addrspace(3) %b, i32 3
  %out.1.ptr = getelementptr inbounds i8, ptr addrspace(3) %out, i32 1
  %out.2.ptr = getelementptr inbounds i8, ptr addrspace(3) %out, i32 2
  %out.3.ptr = getelementptr inbounds i8, ptr addrspace(3) %out, i32 3
  %a0 = load i8, ptr addrspace(3) %a, align 4
  %a1 = load i8, ptr addrspace(3) %a.1.ptr, align 1
  %a2 = load i8, ptr addrspace(3) %a.2.ptr, align 1
  %a3 = load i8, ptr addrspace(3) %a.3.ptr, align 1
  %b0 = load i8, ptr addrspace(3) %b, align 4
  %b1 = load i8, ptr addrspace(3) %b.1.ptr, align 1
  %b2 = load i8, ptr addrspace(3) %b.2.ptr, align 1
  %b3 = load i8, ptr addrspace(3) %b.3.ptr, align 1
  %r0 = add i8 %a0, %b0
  %r1 = add i8 %a1, %b1
  %r2 = add i8 %a2, %b2
  %r3 = add i8 %a3, %b3
  store i8 %r0, ptr addrspace(3) %out, align 4
  store i8 %r1, ptr addrspace(3) %out.1.ptr, align 1
  store i8 %r2, ptr addrspace(3) %out.2.ptr, align 1
  store i8 %r3, ptr addrspace(3) %out.3.ptr, align 1
  ret void
}
