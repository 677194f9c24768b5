// RUN: llvm-mc -triple=riscv32 %s | FileCheck %s

addi a0, a1, 2
// CHECK: addi {{.*}}, 2

// UTC_ARGS: --enable
addi a0, a1, 3
