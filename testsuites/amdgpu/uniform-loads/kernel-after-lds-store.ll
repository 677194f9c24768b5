; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=hawaii < %s | FileCheck %s --check-prefix=GFX7
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=fiji < %s | FileCheck %s --check-prefix=GFX8
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s | FileCheck %s --check-prefix=GFX9

; Protects: a store to local memory does not clobber a global load, which stays scalar.

define amdgpu_kernel void @load_after_lds_store(ptr addrspace(1) %in, ptr addrspace(3) %flag, ptr addrspace(1) %out) nounwind {
  store i32 7, ptr addrspace(3) %flag
  %value = load i32, ptr addrspace(1) %in
  store i32 %value, ptr addrspace(1) %out
  ret void
}
