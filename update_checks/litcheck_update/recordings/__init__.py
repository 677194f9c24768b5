"""Runs a test to record what each FileCheck is given, and matches checks against that record."""
