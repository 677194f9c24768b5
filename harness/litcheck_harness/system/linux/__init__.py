"""Linux, and its fast paths: `fork`, `/proc`, `ptrace` and seccomp."""

import sys

if sys.platform == "linux":

    def require_linux() -> None:
        """To be called after the imports of a module that only Linux can run. mypy then checks it only for Linux."""

else:
    from typing import NoReturn

    def require_linux() -> NoReturn:
        raise ImportError("this part of litcheck needs Linux")
