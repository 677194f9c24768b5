"""Runs a test, as saved or with other text, and matches checks against what its tools printed."""
