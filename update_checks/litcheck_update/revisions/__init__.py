"""Decides a test's new text: candidates it, verifies it, and repairs or refuses."""
