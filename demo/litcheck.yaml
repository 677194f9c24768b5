llvm: embedded
