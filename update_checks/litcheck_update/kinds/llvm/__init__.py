"""What the kinds share whose tests are LLVM IR or machine IR. It is no kind itself."""
