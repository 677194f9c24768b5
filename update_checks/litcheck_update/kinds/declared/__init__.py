"""Checks by function for a format of text that `litcheck.yaml` declares."""
