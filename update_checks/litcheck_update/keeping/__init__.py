"""Keeps the checks that someone wrote by hand, whatever a writer does with them."""
