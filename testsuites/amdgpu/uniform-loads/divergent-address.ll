; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=hawaii < %s | FileCheck %s --check-prefix=GFX7
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=fiji < %s | FileCheck %s --check-prefix=GFX8
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s | FileCheck %s --check-prefix=GFX9

; Protects: a load whose address differs between lanes is a vector load, though nothing clobbers it.

define amdgpu_kernel void @load_for_each_lane(ptr addrspace(1) noalias %in, ptr addrspace(1) noalias %out) nounwind {
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr inbounds i32, ptr addrspace(1) %in, i32 %lane
  %value = load i32, ptr addrspace(1) %from
  store i32 %value, ptr addrspace(1) %out
  ret void
}
