"""Checks of LLVM IR, as update_test_checks.py writes them."""
