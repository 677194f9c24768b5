# RUN: llvm-mca -mtriple=x86_64 -mcpu=btver2 -iterations=10 -resource-pressure=false < %s | FileCheck %s --check-prefixes=ALL,JAGUAR
# RUN: llvm-mca -mtriple=x86_64 -mcpu=haswell -iterations=10 -resource-pressure=false < %s | FileCheck %s --check-prefixes=ALL,HASWELL

imulq %rax, %rbx
addl %ecx, %edx
