; RUN: llc -O0 -mtriple=amdgcn-amd-amdhsa -mcpu=hawaii -debug-pass=Structure -filetype=null < %s 2>&1 | FileCheck %s
; RUN: llc -O0 -mtriple=amdgcn-amd-amdhsa -mcpu=fiji -debug-pass=Structure -filetype=null < %s 2>&1 | FileCheck %s
; RUN: llc -O0 -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900 -debug-pass=Structure -filetype=null < %s 2>&1 | FileCheck %s

; Protects: at -O0, llc builds Memory SSA for the pass that marks uniform loads, and no memory dependence analysis.

; CHECK:      Structurize control flow
; CHECK-NOT:  Memory Dependence Analysis
; CHECK:      Function Alias Analysis Results
; CHECK-NEXT: Memory SSA
; CHECK-NEXT: AMDGPU Annotate Uniform Values
; CHECK-NOT:  Memory SSA
; CHECK:      AMDGPU DAG->DAG Pattern Instruction Selection

define amdgpu_kernel void @empty() {
  ret void
}
