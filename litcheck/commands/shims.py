"""`litcheck shims DIR`: executables under LLVM's names, for stock lit and for existing scripts."""

import argparse
import os
import shlex
import sys
import tempfile
from pathlib import Path

from litcheck.console import refuse
from litcheck_harness.builtin_programs.process import NAMES
from litcheck_harness.problem import Problem
from litcheck_harness.system.own_python import module_command
from litcheck_update.kinds.registry import SCRIPTS

_COMMANDS = {name: ["shim", name] for name in (*NAMES, *SCRIPTS)} | {"litcheck-lit": ["run"]}
_SIGNATURE = "# Written by `litcheck shims`."

# Both a shell script and a Python one: a `#!` line cannot hold every path, and people run `python update_x.py`,
# as CMake runs `python litcheck-lit`, with any Python.
_SHIM = """\
#!/bin/sh
{signature}
''':'
exec {line} "$@"
'''
import os, sys

os.execv({words[0]!r}, {words!r} + sys.argv[1:])
"""


def main(arguments: list[str]) -> int:
    description = f"Write these executables: {', '.join(_COMMANDS)}."
    parser = argparse.ArgumentParser(prog="litcheck shims", description=description)
    parser.add_argument("folder", metavar="DIR", type=Path, help="where to write them; created if need be")
    folder = parser.parse_args(arguments).folder
    try:
        problems = [
            Problem("exists and is not a litcheck shim; remove it, or choose another folder", str(folder / name))
            for name in _COMMANDS
            if _is_foreign(folder / name)
        ]
        if not problems:
            folder.mkdir(parents=True, exist_ok=True)
            for name, command in _COMMANDS.items():
                _write(folder / name, command)
    except OSError as error:
        problems = [Problem(error.strerror or str(error), str(folder))]
    return refuse(*problems)


def _is_foreign(path: Path) -> bool:
    if not path.exists():
        return False
    with path.open("rb") as file:
        return _SIGNATURE.encode() not in file.read(256)


def _write(path: Path, command: list[str]) -> None:
    # The others are started by the user, whose PYTHONPATH a suite's configuration may need.
    start = module_command("litcheck") if path.name in NAMES else [sys.executable, "-P", "-m", "litcheck"]
    words = [*start, *command]
    script = _SHIM.format(signature=_SIGNATURE, line=shlex.join(words), words=words)
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(os.fsencode(script))
    os.chmod(file.name, 0o755)
    os.replace(file.name, path)
