"""macOS, and any other system of its kind. Nothing here forks without starting a program, or needs `/proc`."""

import sys

if sys.platform != "win32":

    def require_posix() -> None:
        """As `require_linux`."""

else:
    from typing import NoReturn

    def require_posix() -> NoReturn:
        raise ImportError("this part of litcheck is not for Windows")
