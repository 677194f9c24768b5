; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=hawaii < %s | FileCheck %s --check-prefix=GFX7
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=fiji < %s | FileCheck %s --check-prefix=GFX8
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s | FileCheck %s --check-prefix=GFX9

; Protects: in a function, whose caller may have stored, a uniform global load is a vector load even with noalias.

define i32 @load_in_function(ptr addrspace(1) inreg %in) nounwind {
  %value = load i32, ptr addrspace(1) %in
  ret i32 %value
}

define i32 @load_in_function_noalias(ptr addrspace(1) inreg noalias %in) nounwind {
  %value = load i32, ptr addrspace(1) %in
  ret i32 %value
}
