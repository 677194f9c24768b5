; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=hawaii < %s | FileCheck %s --check-prefix=GFX7
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=fiji < %s | FileCheck %s --check-prefix=GFX8
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s | FileCheck %s --check-prefix=GFX9

; Protects: a uniform load after a store that may alias it is a vector load, since the scalar cache would miss the store.

define amdgpu_kernel void @load_after_store(ptr addrspace(1) %in, ptr addrspace(1) %flag, ptr addrspace(1) %out) nounwind {
  store i32 7, ptr addrspace(1) %flag
  %value = load i32, ptr addrspace(1) %in
  store i32 %value, ptr addrspace(1) %out
  ret void
}
