; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=hawaii < %s | FileCheck %s --check-prefix=GFX7
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=fiji < %s | FileCheck %s --check-prefix=GFX8
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s | FileCheck %s --check-prefix=GFX9

; Protects: a store on only one of the paths to a load is enough to make it a vector load.

define amdgpu_kernel void @load_after_branch(ptr addrspace(1) %in, ptr addrspace(1) %flag, ptr addrspace(1) %out, i32 %mode) nounwind {
entry:
  %quiet = icmp eq i32 %mode, 0
  br i1 %quiet, label %join, label %signal

signal:
  store i32 7, ptr addrspace(1) %flag
  br label %join

join:
  %value = load i32, ptr addrspace(1) %in
  store i32 %value, ptr addrspace(1) %out
  ret void
}
