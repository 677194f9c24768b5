import sys

from litcheck_harness.builtin_programs.process import NAMES, main

if len(sys.argv) < 2 or sys.argv[1] not in NAMES:
    sys.exit(f"usage: python -m litcheck_harness.builtin_programs {{{','.join(NAMES)}}} [ARGUMENTS]")
main(sys.argv[1], sys.argv[2:])
