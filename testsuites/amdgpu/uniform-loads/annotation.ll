; RUN: opt -S -passes=amdgpu-annotate-uniform -mtriple=amdgcn-amd-amdhsa -mcpu=hawaii %s | FileCheck %s --check-prefix=GCN
; RUN: opt -S -passes=amdgpu-annotate-uniform -mtriple=amdgcn-amd-amdhsa -mcpu=fiji %s | FileCheck %s --check-prefix=GCN
; RUN: opt -S -passes=amdgpu-annotate-uniform -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 %s | FileCheck %s --check-prefix=GCN

; Protects: of two loads in one kernel, only the one before the store is marked as not clobbered.

define amdgpu_kernel void @before_and_after(ptr addrspace(1) %in, ptr addrspace(1) %out) {
  %before = load i32, ptr addrspace(1) %in
  store i32 %before, ptr addrspace(1) %out
  %after = load i32, ptr addrspace(1) %in
  store i32 %after, ptr addrspace(1) %out
  ret void
}
