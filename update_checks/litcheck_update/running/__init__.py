"""Runs a text of a test, keeps what each FileCheck is given, and matches checks against that."""
