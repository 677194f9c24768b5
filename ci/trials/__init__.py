"""Trials of litcheck's promises on real tests, with LLVM's own tools as the judge."""
