// RUN: llvm-mc -triple=x86_64 -show-encoding %s | FileCheck %s

addl $12, %eax
call context
nop; ret
.rept 2
cld
.endr
.intel_syntax noprefix
mov ecx, 5
