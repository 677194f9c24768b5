"""Holds litcheck's FileCheck against LLVM's on generated cases: `python -m ci.differential --cases 100000`."""
