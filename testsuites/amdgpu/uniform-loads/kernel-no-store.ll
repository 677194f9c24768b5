; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=hawaii < %s | FileCheck %s --check-prefix=GFX7
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=fiji < %s | FileCheck %s --check-prefix=GFX8
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s | FileCheck %s --check-prefix=GFX9

; Protects: in a kernel, a uniform load that no store comes before is scalar.

define amdgpu_kernel void @load_first(ptr addrspace(1) %in, ptr addrspace(1) %out) nounwind {
  %value = load i32, ptr addrspace(1) %in
  store i32 %value, ptr addrspace(1) %out
  ret void
}
