"""The system that litcheck is running on."""

import os
import sys

from litcheck_harness.system.interface import System

PORTABLE_VARIABLE = "LITCHECK_PORTABLE"
"""Set to 1, it makes Linux take the path of macOS."""


def _choose() -> System:
    if sys.platform == "win32":
        from litcheck_harness.system.windows.host import Windows

        return Windows()
    if sys.platform == "linux" and os.environ.get(PORTABLE_VARIABLE) != "1":
        from litcheck_harness.system.linux.host import Linux

        return Linux()
    from litcheck_harness.system.posix.host import Posix

    return Posix()


host = _choose()
