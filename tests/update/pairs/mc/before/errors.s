// RUN: not llvm-mc -triple=aarch64 -filetype=null %s 2>&1 | FileCheck %s --check-prefixes=ALL,BASE --implicit-check-not=error:
// RUN: not llvm-mc -triple=aarch64 -mattr=+lse -filetype=null %s 2>&1 | FileCheck %s --check-prefix=ALL --implicit-check-not=error:

add x0, x1, w99

swp w3, w4, [x5]
