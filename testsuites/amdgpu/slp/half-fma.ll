; RUN: opt -S -passes=slp-vectorizer -mtriple=amdgcn-amd-amdhsa -mcpu=hawaii %s | FileCheck %s --check-prefix=GFX7
; RUN: opt -S -passes=slp-vectorizer -mtriple=amdgcn-amd-amdhsa -mcpu=fiji %s | FileCheck %s --check-prefix=GFX8
; RUN: opt -S -passes=slp-vectorizer -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s | FileCheck %s --check-prefix=GFX9

; Protects: a pair of half fused multiply-adds becomes one call of the vector intrinsic, but not on GFX7.

define void @fma_2_halves(ptr addrspace(3) %a, ptr addrspace(3) %b, ptr addrspace(3) %out) {
  %a.1.ptr = getelementptr inbounds half, ptr addrspace(3) %a, i32 1
  %b.1.ptr = getelementptr inbounds half, ptr addrspace(3) %b, i32 1
  %out.1.ptr = getelementptr inbounds half, ptr addrspace(3) %out, i32 1
  %a0 = load half, ptr addrspace(3) %a, align 4
  %a1 = load half, ptr addrspace(3) %a.1.ptr, align 2
  %b0 = load half, ptr addrspace(3) %b, align 4
  %b1 = load half, ptr addrspace(3) %b.1.ptr, align 2
  %r0 = call half @llvm.fma.f16(half %a0, half %b0, half 0xH3C00)
  %r1 = call half @llvm.fma.f16(half %a1, half %b1, half 0xH3C00)
  store half %r0, ptr addrspace(3) %out, align 4
  store half %r1, ptr addrspace(3) %out.1.ptr, align 2
  ret void
}
