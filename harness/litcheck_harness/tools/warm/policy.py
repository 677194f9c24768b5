"""Which tools the user wants kept warm, and why one may not be."""

import os
from typing import NamedTuple


class WarmPolicy(NamedTuple):
    enabled: bool
    extra_tools: tuple[str, ...] = ()
    """Names or paths of native programs, besides LLVM's."""
    later_imports: bool = False
    """Whether a Python server also loads the modules that its commands import as they run."""

    def names(self, executable: str) -> bool:
        return os.path.basename(executable) in map(os.path.basename, self.extra_tools)


class Unfit(Exception):
    """Why a tool cannot be kept warm."""
