; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=hawaii < %s | FileCheck %s --check-prefix=GFX7
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=fiji < %s | FileCheck %s --check-prefix=GFX8
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s | FileCheck %s --check-prefix=GFX9

; Protects: constant memory has no stores, so a uniform load of it is scalar even in a function and after a store.

define i32 @load_constant(ptr addrspace(4) inreg %in, ptr addrspace(1) %flag) nounwind {
  store i32 7, ptr addrspace(1) %flag
  %value = load i32, ptr addrspace(4) %in
  ret i32 %value
}
