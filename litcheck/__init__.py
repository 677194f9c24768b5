"""lit, FileCheck and LLVM's update scripts in one package."""
