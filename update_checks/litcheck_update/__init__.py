"""Regenerates the CHECK lines of a test from what its tools print."""
