"""Decides a test's new text: drafts it, verifies it, and repairs or refuses."""
