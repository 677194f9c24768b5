"""`litcheck shims DIR`: executables under LLVM's names, for stock lit and for existing scripts."""

import argparse
import os
import shlex
import sys
import tempfile
from pathlib import Path

from litcheck_harness.builtin_programs.process import NAMES
from litcheck_harness.problem import Problem

_UPDATE_SCRIPTS = tuple(f"update_{kind}_checks.py" for kind in ("test", "analyze_test", "llc_test", "mir_test"))
_SIGNATURE = "# Written by `litcheck shims`."

# Both a shell script and a Python one: a `#!` line cannot hold every path, and people run `python update_x.py`.
_SHIM = """\
#!/bin/sh
{signature}
''':'
exec {python} -P "$0" "$@"
'''
import sys

if sys.executable != {executable!r}:
    import os

    os.execv({executable!r}, [{executable!r}, "-P", *sys.argv])

from {module} import main

sys.exit(main({name!r}, sys.argv[1:]))
"""


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="litcheck shims", description=f"Write these executables: {', '.join((*NAMES, *_UPDATE_SCRIPTS))}."
    )
    parser.add_argument("folder", metavar="DIR", type=Path, help="where to write them; created if need be")
    folder = parser.parse_args(arguments).folder
    modules = dict.fromkeys(NAMES, "litcheck_harness.builtin_programs.process")
    modules |= dict.fromkeys(_UPDATE_SCRIPTS, "litcheck.commands.update_scripts")
    try:
        problems = [
            Problem("exists and is not a litcheck shim; remove it, or choose another folder", str(folder / name))
            for name in modules
            if _is_foreign(folder / name)
        ]
        if not problems:
            folder.mkdir(parents=True, exist_ok=True)
            for name, module in modules.items():
                _write(folder / name, module)
    except OSError as error:
        problems = [Problem(error.strerror or str(error), str(folder))]
    for problem in problems:
        print(problem, file=sys.stderr)
    return 2 if problems else 0


def _is_foreign(path: Path) -> bool:
    if not path.exists():
        return False
    with path.open("rb") as file:
        return _SIGNATURE.encode() not in file.read(256)


def _write(path: Path, module: str) -> None:
    python = sys.executable
    script = _SHIM.format(
        signature=_SIGNATURE, python=shlex.quote(python), executable=python, module=module, name=path.name
    )
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(os.fsencode(script))
    os.chmod(file.name, 0o755)
    os.replace(file.name, path)
