// RUN: llvm-mc -triple=riscv32 -show-encoding %s | FileCheck %s --check-prefixes=RV,NARROW
// RUN: llvm-mc -triple=riscv32 -mattr=+c -show-encoding %s | FileCheck %s --check-prefixes=RV,COMPRESSED

xori a0, a1, 71

addi a0, a0, 1

xori a0, a1, 71

andi t0, t1, 3
