"""Checks of machine IR, as update_mir_test_checks.py writes them."""
