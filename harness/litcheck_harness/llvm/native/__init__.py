"""Calls into LLVM's C++ from Python. It knows the binary, and nothing of `opt` or `llc`."""
