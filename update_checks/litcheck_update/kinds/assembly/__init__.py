"""Checks of assembly, as update_llc_test_checks.py writes them."""
