import argparse
import difflib
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from ci.differential.cases import generate
from ci.differential.compare import both_replies


def main() -> int:
    parser = argparse.ArgumentParser(description="Compare exit status and every byte of output with LLVM's FileCheck.")
    parser.add_argument("--first", type=int, default=0, help="the seed of the first case")
    parser.add_argument("--cases", type=int, default=1000)
    flags = parser.parse_args()
    reference = Path(subprocess.check_output(["llvm-config-22", "--bindir"], text=True).strip(), "FileCheck")
    statuses: Counter[int] = Counter()
    differences = 0
    with tempfile.TemporaryDirectory() as folder:
        for seed in range(flags.first, flags.first + flags.cases):
            case = generate(seed)
            ours, theirs = both_replies(case, reference, Path(folder))
            statuses[theirs.status] += 1
            # On some back-references LLVM overflows its stack or runs for ever, and so gives no verdict.
            if ours != theirs and theirs.status >= 0:
                differences += 1
                print(f"seed {seed}: exit {ours.status}, LLVM {theirs.status}: {case}")
                wanted, got = ([repr(line) for line in reply.stderr.split(b"\n")] for reply in (theirs, ours))
                print(*list(difflib.unified_diff(wanted, got, n=1, lineterm=""))[2:14], sep="\n", flush=True)
    print(f"{differences} of {flags.cases} cases differ; LLVM's exit statuses: {dict(sorted(statuses.items()))}")
    return int(differences > 0)


sys.exit(main())
