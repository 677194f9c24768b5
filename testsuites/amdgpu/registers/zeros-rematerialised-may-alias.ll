; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=hawaii < %s | FileCheck %s --check-prefixes=GCN,GFX7
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=fiji < %s | FileCheck %s --check-prefixes=GCN,GFX8
; RUN: llc -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 < %s | FileCheck %s --check-prefixes=GCN,GFX9

; Protects: without noalias the row is loaded into VGPRs, and rematerialising the zeros adds none beyond those.

; GCN-LABEL:   three_polynomials:
; GCN-COUNT-3: v_mov_b32_e32 v{{[0-2]}}, 0{{$}}
; GCN:         Inner Loop Header
; GCN:         {{flat|global}}_load_dwordx4
; GCN-COUNT-3: v_fma_f32
; GCN:         s_endpgm
; GFX7:        NumVgprs: 9{{$}}
; GFX8:        NumVgprs: 9{{$}}
; GFX9:        NumVgprs: 8{{$}}
define amdgpu_kernel void @three_polynomials(ptr addrspace(1) %in, ptr addrspace(1) %out, i32 %count) nounwind {
entry:
  %empty = icmp eq i32 %count, 0
  br i1 %empty, label %exit, label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum0 = phi float [ 0.0, %entry ], [ %new0, %loop ]
  %sum1 = phi float [ 0.0, %entry ], [ %new1, %loop ]
  %sum2 = phi float [ 0.0, %entry ], [ %new2, %loop ]
  %from = getelementptr inbounds <4 x float>, ptr addrspace(1) %in, i32 %i
  %row = load <4 x float>, ptr addrspace(1) %from
  %x0 = extractelement <4 x float> %row, i64 0
  %x1 = extractelement <4 x float> %row, i64 1
  %x2 = extractelement <4 x float> %row, i64 2
  %x3 = extractelement <4 x float> %row, i64 3
  %new0 = call float @llvm.fma.f32(float %sum0, float %x3, float %x0)
  %new1 = call float @llvm.fma.f32(float %sum1, float %x3, float %x1)
  %new2 = call float @llvm.fma.f32(float %sum2, float %x3, float %x2)
  store float %new0, ptr addrspace(1) %out
  %next = add nuw nsw i32 %i, 1
  %done = icmp eq i32 %next, %count
  br i1 %done, label %exit, label %loop

exit:
  %end0 = phi float [ 0.0, %entry ], [ %new0, %loop ]
  %end1 = phi float [ 0.0, %entry ], [ %new1, %loop ]
  %end2 = phi float [ 0.0, %entry ], [ %new2, %loop ]
  %v0 = insertelement <3 x float> poison, float %end0, i64 0
  %v1 = insertelement <3 x float> %v0, float %end1, i64 1
  %v2 = insertelement <3 x float> %v1, float %end2, i64 2
  store <3 x float> %v2, ptr addrspace(1) %out
  ret void
}
