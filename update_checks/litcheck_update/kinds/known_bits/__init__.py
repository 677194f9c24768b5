"""Checks of what GlobalISel knows of each register, as update_givaluetracking_test_checks.py writes them."""
