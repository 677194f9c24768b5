"""Which tools the user wants kept warm."""

import os
from typing import NamedTuple


class WarmPolicy(NamedTuple):
    enabled: bool
    extra_tools: tuple[str, ...] = ()
    """Names or paths, besides Python console scripts and LLVM's tools."""

    def names(self, executable: str) -> bool:
        return os.path.basename(executable) in map(os.path.basename, self.extra_tools)
