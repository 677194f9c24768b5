"""Windows, on a 64-bit processor."""

import sys

if sys.platform == "win32":

    def require_windows() -> None:
        """As `require_linux`."""

else:
    from typing import NoReturn

    def require_windows() -> NoReturn:
        raise ImportError("this part of litcheck needs Windows")
