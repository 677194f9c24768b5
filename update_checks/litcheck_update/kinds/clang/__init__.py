"""Checks of clang's IR in C-family source, as update_cc_test_checks.py writes them."""
