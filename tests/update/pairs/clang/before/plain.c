// RUN: clang -cc1 -triple x86_64-linux-gnu -disable-O0-optnone -emit-llvm -o - %s | opt -S -passes=mem2reg | FileCheck %s

int limit = 9;

// Keeps a value below the limit.
//
int clamp(int value) {
    return value < limit ? value : limit;
}

unsigned
triple(unsigned n) { return 3 * n; }
