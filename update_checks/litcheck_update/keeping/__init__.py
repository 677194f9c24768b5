"""Keeps the checks that someone wrote by hand, whatever a generator does with them."""
