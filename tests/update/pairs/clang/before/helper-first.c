// RUN: clang -cc1 -triple x86_64-linux-gnu -emit-llvm -o - %s | FileCheck %s

static int helper(void) { return 4; }

int caller(void) { return helper(); }
