"""The difference between two texts of a test, as a list of changes by function."""
