; RUN: opt -S -passes=slp-vectorizer -mtriple=amdgcn-amd-amdhsa -mcpu=hawaii %s | FileCheck %s --check-prefix=GFX7
; RUN: opt -S -passes=slp-vectorizer -mtriple=amdgcn-amd-amdhsa -mcpu=fiji %s | FileCheck %s --check-prefix=GFX8
; RUN: opt -S -passes=slp-vectorizer -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s | FileCheck %s --check-prefix=GFX9

; Protects: four i8 phis between adjacent loads and stores become one vector phi.

define void @choose_4_bytes(ptr addrspace(3) %a, ptr addrspace(3) %b, ptr addrspace(3) %out, i1 %other) {
entry:
  %a0 = load i8, ptr addrspace(3) %a, align 4
  %a.1.ptr = getelementptr inbounds i8, ptr addrspace(3) %a, i32 1
  %a1 = load i8, ptr addrspace(3) %a.1.ptr, align 1
  %a.2.ptr = getelementptr inbounds i8, ptr addrspace(3) %a, i32 2
  %a2 = load i8, ptr addrspace(3) %a.2.ptr, align 1
  %a.3.ptr = getelementptr inbounds i8, ptr addrspace(3) %a, i32 3
  %a3 = load i8, ptr addrspace(3) %a.3.ptr, align 1
  br i1 %other, label %reload, label %join

reload:
  %b0 = load i8, ptr addrspace(3) %b, align 4
  %b.1.ptr = getelementptr inbounds i8, ptr addrspace(3) %b, i32 1
  %b1 = load i8, ptr addrspace(3) %b.1.ptr, align 1
  %b.2.ptr = getelementptr inbounds i8, ptr addrspace(3) %b, i32 2
  %b2 = load i8, ptr addrspace(3) %b.2.ptr, align 1
  %b.3.ptr = getelementptr inbounds i8, ptr addrspace(3) %b, i32 3
  %b3 = load i8, ptr addrspace(3) %b.3.ptr, align 1
  br label %join

join:
  %r0 = phi i8 [ %a0, %entry ], [ %b0, %reload ]
  %r1 = phi i8 [ %a1, %entry ], [ %b1, %reload ]
  %r2 = phi i8 [ %a2, %entry ], [ %b2, %reload ]
  %r3 = phi i8 [ %a3, %entry ], [ %b3, %reload ]
  store i8 %r0, ptr addrspace(3) %out, align 4
  %out.1.ptr = getelementptr inbounds i8, ptr addrspace(3) %out, i32 1
  store i8 %r1, ptr addrspace(3) %out.1.ptr, align 1
  %out.2.ptr = getelementptr inbounds i8, ptr addrspace(3) %out, i32 2
  store i8 %r2, ptr addrspace(3) %out.2.ptr, align 1
  %out.3.ptr = getelementptr inbounds i8, ptr addrspace(3) %out, i32 3
  store i8 %r3, ptr addrspace(3) %out.3.ptr, align 1
  ret void
}
