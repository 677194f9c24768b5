"""What only the shims need, in order to behave as LLVM's scripts do."""
