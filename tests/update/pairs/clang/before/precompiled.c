// RUN: %clang_cc1 -triple x86_64-linux-gnu -emit-pch -o %t %s
// RUN: %clang_cc1 -triple x86_64-linux-gnu -include-pch %t -emit-llvm -o - %s | FileCheck %s

#ifndef HEADER
#define HEADER
enum { ANSWER = 6 };
#else
int answer(void) { return ANSWER; }
#endif
