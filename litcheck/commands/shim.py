"""`litcheck shim NAME`: what the executables of `litcheck shims` call."""

import sys

from litcheck_harness.builtin_programs import process


def main(arguments: list[str]) -> int:
    name, *rest = arguments or [""]
    if name in process.NAMES:
        process.main(name, rest)
    from litcheck.commands import update_scripts  # Far too slow to import for FileCheck.
    from litcheck_update.kinds.registry import SCRIPTS

    if name in SCRIPTS:
        return update_scripts.main(name, rest)
    asks_for_help = name in ("-h", "--help")
    names = ",".join([*process.NAMES, *SCRIPTS])
    print(f"usage: litcheck shim {{{names}}} [ARGUMENTS]", file=sys.stdout if asks_for_help else sys.stderr)
    return 0 if asks_for_help else 2
