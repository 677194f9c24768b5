// RUN: mlir-opt %s | FileCheck %s

func.func @double(%a: i32) -> i32 {
  %sum = arith.addi %a, %a : i32
  %square = arith.muli %sum, %sum : i32
  return %square : i32
}

func.func @idle() {
  return
}
