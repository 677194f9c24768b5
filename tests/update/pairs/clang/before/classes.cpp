// RUN: %clang_cc1 -triple x86_64-linux-gnu -emit-llvm -O1 -disable-llvm-passes -o - %s | opt -S -passes=sroa | FileCheck %s

namespace shapes {
struct Square {
  int side;
  int area();
};
int Square::area() { return side * side; }
} // namespace shapes

template <class T> T same(T x) { return x; }
template <> char same<char>(char) { return 'c'; }

#define DEFINE(name) int name() { return 1; }
DEFINE(from_a_macro)

extern "C" int on_one_line() { return 2; }

long last(long x) { return same(x); }
