"""Results as the text that LLVM's FileCheck prints, byte for byte."""
