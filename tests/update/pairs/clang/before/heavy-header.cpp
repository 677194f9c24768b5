// RUN: clang --target=x86_64-linux-gnu -ffreestanding -O1 -S -emit-llvm -o - %s | FileCheck %s

#include <mmintrin.h>

__attribute__((noinline)) int
alone(int x) { return x + 1; }

int overloaded(int x) { return x + 2; }
long overloaded(long x) { return x + 3; }

namespace inner {
int nested(int x) { return x + 4; }
}
