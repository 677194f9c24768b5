"""Checks below each line that llvm-mc assembles or disassembles, as update_mc_test_checks.py writes them."""
