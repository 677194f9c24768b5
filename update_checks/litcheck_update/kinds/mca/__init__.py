"""Checks of llvm-mca's report, as update_mca_test_checks.py writes them."""
