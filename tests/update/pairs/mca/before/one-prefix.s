# RUN: llvm-mca -mtriple=x86_64 -mcpu=btver2 -all-views=false -summary-view < %s | FileCheck %s
# RUN: llvm-mca -mtriple=x86_64 -mcpu=haswell -all-views=false -summary-view < %s | FileCheck %s

	imulq %rax, %rbx
