; RUN: opt -S -passes=slp-vectorizer -mtriple=amdgcn-amd-amdhsa -mcpu=hawaii %s | FileCheck %s --check-prefix=GFX7
; RUN: opt -S -passes=slp-vectorizer -mtriple=amdgcn-amd-amdhsa -mcpu=fiji %s | FileCheck %s --check-prefix=GFX8
; RUN: opt -S -passes=slp-vectorizer -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s | FileCheck %s --check-prefix=GFX9

; Protects: two half phis become one vector phi, but not on GFX7.

define void @choose_2_halves(ptr addrspace(3) %a, ptr addrspace(3) %b, ptr addrspace(3) %out, i1 %other) {
entry:
  %a0 = load half, ptr addrspace(3) %a, align 4
  %a.1.ptr = getelementptr inbounds half, ptr addrspace(3) %a, i32 1
  %a1 = load half, ptr addrspace(3) %a.1.ptr, align 2
  br i1 %other, label %reload, label %join

reload:
  %b0 = load half, ptr addrspace(3) %b, align 4
  %b.1.ptr = getelementptr inbounds half, ptr addrspace(3) %b, i32 1
  %b1 = load half, ptr addrspace(3) %b.1.ptr, align 2
  br label %join

join:
  %r0 = phi half [ %a0, %entry ], [ %b0, %reload ]
  %r1 = phi half [ %a1, %entry ], [ %b1, %reload ]
  store half %r0, ptr addrspace(3) %out, align 4
  %out.1.ptr = getelementptr inbounds half, ptr addrspace(3) %out, i32 1
  store half %r1, ptr addrspace(3) %out.1.ptr, align 2
  ret void
}
