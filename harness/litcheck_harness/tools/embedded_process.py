"""`embedded_process NOTES TOOL ARGUMENTS`: an embedded tool for a test's scripts, which may hide its status."""

import os
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import NoReturn

from litcheck_harness.builtin_programs import call
from litcheck_harness.llvm import embedded


def become(tool: str, arguments: Sequence[str], note_refusal: Callable[[str], object] = lambda _: None) -> NoReturn:
    """Makes this process the tool."""
    llvm = embedded.load()
    if isinstance(llvm, embedded.Unavailable):
        print(f"{tool}: error: {llvm.reason}", file=sys.stderr)
        note_refusal(llvm.reason)
        sys.exit(embedded.CANNOT_HONOUR)
    from litcheck_harness.system.linux.forks import restore_default_signals  # Only Linux comes so far.

    restore_default_signals()
    # LLVM's static destructors would call back into an interpreter that has gone.
    os._exit(llvm.main(tool, arguments, note_refusal))


def _note(path: str, reason: str) -> None:
    if "--llvm" not in reason:
        reason += "; name a full LLVM with --llvm=DIR"
    call.note_refusal(path, reason)


if __name__ == "__main__":
    become(sys.argv[2], sys.argv[3:], partial(_note, sys.argv[1]))
