"""Finds directives that check nothing, from the text of a test and its suite's configuration. No tool is run."""
