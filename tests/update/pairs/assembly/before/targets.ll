; RUN: llc -mtriple=aarch64 < %s | FileCheck %s --check-prefix=A64
; RUN: llc -mtriple=arm64-apple-ios < %s | FileCheck %s --check-prefix=IOS
; RUN: llc -mtriple=armv7 < %s | FileCheck %s --check-prefix=ARM
; RUN: llc -mtriple=amdgcn < %s | FileCheck %s --check-prefix=GCN
; RUN: llc -mtriple=avr < %s | FileCheck %s --check-prefix=AVR
; RUN: llc -mtriple=bpf < %s | FileCheck %s --check-prefix=BPF
; RUN: llc -mtriple=hexagon < %s | FileCheck %s --check-prefix=HEX
; RUN: llc -mtriple=lanai < %s | FileCheck %s --check-prefix=LANAI
; RUN: llc -mtriple=loongarch64 < %s | FileCheck %s --check-prefix=LA
; RUN: llc -mtriple=mips < %s | FileCheck %s --check-prefix=MIPS
; RUN: llc -mtriple=msp430 < %s | FileCheck %s --check-prefix=MSP
; RUN: llc -mtriple=nvptx64 < %s | FileCheck %s --check-prefix=PTX
; RUN: llc -mtriple=powerpc64le < %s | FileCheck %s --check-prefix=PPC
; RUN: llc -mtriple=powerpc-ibm-aix < %s | FileCheck %s --check-prefix=AIX
; RUN: llc -mtriple=riscv32 < %s | FileCheck %s --check-prefix=RV
; RUN: llc -mtriple=s390x < %s | FileCheck %s --check-prefix=S390
; RUN: llc -mtriple=sparc < %s | FileCheck %s --check-prefix=SPARC
; RUN: llc -mtriple=ve < %s | FileCheck %s --check-prefix=VE
; RUN: llc -mtriple=wasm32 < %s | FileCheck %s --check-prefix=WASM

define void @nothing() {
  ret void
}
