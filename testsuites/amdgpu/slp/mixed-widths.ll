; RUN: opt -S -passes=slp-vectorizer -mtriple=amdgcn-amd-amdhsa -mcpu=hawaii %s | FileCheck %s --check-prefixes=GCN,GFX7
; RUN: opt -S -passes=slp-vectorizer -mtriple=amdgcn-amd-amdhsa -mcpu=fiji %s | FileCheck %s --check-prefixes=GCN,GFX8
; RUN: opt -S -passes=slp-vectorizer -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s | FileCheck %s --check-prefixes=GCN,GFX9

; Protects: the targets agree on copying bytes and differ on copying shorts.

define void @copy_4_bytes(ptr addrspace(3) %a, ptr addrspace(3) %out) {
  %a.1.ptr = getelementptr inbounds i8, ptr addrspace(3) %a, i32 1
  %a.2.ptr = getelementptr inbounds i8, ptr addrspace(3) %a, i32 2
  %a.3.ptr = getelementptr inbounds i8, ptr addrspace(3) %a, i32 3
  %out.1.ptr = getelementptr inbounds i8, ptr addrspace(3) %out, i32 1
  %out.2.ptr = getelementptr inbounds i8, ptr addrspace(3) %out, i32 2
  %out.3.ptr = getelementptr inbounds i8, ptr addrspace(3) %out, i32 3
  %a0 = load i8, ptr addrspace(3) %a, align 4
  %a1 = load i8, ptr addrspace(3) %a.1.ptr, align 1
  %a2 = load i8, ptr addrspace(3) %a.2.ptr, align 1
  %a3 = load i8, ptr addrspace(3) %a.3.ptr, align 1
  store i8 %a0, ptr addrspace(3) %out, align 4
  store i8 %a1, ptr addrspace(3) %out.1.ptr, align 1
  store i8 %a2, ptr addrspace(3) %out.2.ptr, align 1
  store i8 %a3, ptr addrspace(3) %out.3.ptr, align 1
  ret void
}

define void @copy_2_shorts(ptr addrspace(3) %a, ptr addrspace(3) %out) {
  %a.1.ptr = getelementptr inbounds i16, ptr addrspace(3) %a, i32 1
  %out.1.ptr = getelementptr inbounds i16, ptr addrspace(3) %out, i32 1
  %a0 = load i16, ptr addrspace(3) %a, align 4
  %a1 = load i16, ptr addrspace(3) %a.1.ptr, align 2
  store i16 %a0, ptr addrspace(3) %out, align 4
  store i16 %a1, ptr addrspace(3) %out.1.ptr, align 2
  ret void
}
