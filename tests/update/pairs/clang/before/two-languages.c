// RUN: clang -cc1 -triple arm64-apple-macosx -O1 -emit-llvm -o - %s | FileCheck %s --check-prefix=PLAIN
// RUN: clang -cc1 -triple arm64-apple-macosx -O1 -emit-llvm -o - -x c++ %s | FileCheck %s --check-prefix=CXX

int negate(int x) { return -x; }
