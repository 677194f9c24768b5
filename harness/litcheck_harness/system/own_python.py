"""How to start one of litcheck's modules from within a test."""

import os
import sys


def module_command(module: str) -> list[str]:
    """The test's variables for Python are meant for another, unless litcheck itself was found through them."""
    needs_variables = "PYTHONPATH" in os.environ or "PYTHONHOME" in os.environ
    return [sys.executable, "-P" if needs_variables else "-PE", "-m", module]
