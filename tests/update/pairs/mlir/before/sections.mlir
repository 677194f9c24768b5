// RUN: mlir-opt %s --split-input-file --canonicalize | FileCheck %s

func.func @pick(%flag: i1, %a: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %same = arith.addi %a, %zero : i32
  cf.cond_br %flag, ^yes, ^no
^yes:
  return %same : i32
^no:
  return %zero : i32
}

// -----

memref.global @table : memref<2x1xi32> = dense<[[1], [2]]>

