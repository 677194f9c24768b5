# RUN: llvm-mca -mtriple=x86_64 -mcpu=btver2 -iterations=1 -all-views=false -summary-view -timeline < %s | FileCheck %s

# LLVM-MCA-BEGIN first
  addl %ecx, %edx
# LLVM-MCA-END

# LLVM-MCA-BEGIN second
  imull %ecx, %edx
# LLVM-MCA-END
