// RUN: clang -cc1 -triple x86_64-linux-gnu -emit-llvm -o - %s | FileCheck %s

// CHECK: ret i32 7
int by_hand(void) { return 7; }

// UTC_ARGS: --enable
int generated(void) { return 8; }
