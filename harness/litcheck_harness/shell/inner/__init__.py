"""Sees the FileCheck calls of a command line that another shell runs: bash, or a test's own `sh -c`."""
