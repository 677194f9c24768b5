// RUN: llvm-mc -triple=riscv32 -show-inst %s | FileCheck %s

//  INSTS=
//      <op> a0, a1, <register>
//
//  <op>=
//      and
//      or
//
//  <register>=
//      a2  # another
//      a0
