"""What the shims of litcheck 0.1.0 import.

It is installed with no `__init__.py` above it, so that a project's own `harness` package always wins.
"""

from litcheck_harness.builtin_programs.process import main

__all__ = ["main"]
