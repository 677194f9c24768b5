// RUN: llvm-mc -triple=riscv32 -show-encoding %s | sed -n 's/.*encoding://p' | llvm-mc -triple=riscv32 -disassemble | FileCheck %s

addi a0, zero, 1
li a1, 0x12345678
sub a2, zero, a3
