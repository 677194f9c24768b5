"""Runs RUN lines and matches CHECK lines: what every litcheck command is built on."""
