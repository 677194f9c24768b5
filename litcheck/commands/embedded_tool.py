"""What the commands of the embedded tools share: this process becomes the tool."""

import os
import sys
from typing import NoReturn

from litcheck_harness.llvm import embedded
from litcheck_harness.system.signals import restore_default_signals


def become(tool: str, arguments: list[str]) -> NoReturn:
    llvm = embedded.load()
    if isinstance(llvm, embedded.Unavailable):
        print(f"{tool}: error: {llvm.reason}", file=sys.stderr)
        sys.exit(embedded.CANNOT_HONOUR)
    restore_default_signals()
    # LLVM's static destructors would call back into an interpreter that has gone.
    os._exit(llvm.main(tool, arguments, note_refusal=lambda _: None))
