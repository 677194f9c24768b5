"""The embedded `opt` and `llc`: drivers over the LLVM that llvmlite ships."""
