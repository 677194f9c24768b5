"""`litcheck shims DIR`: executables under LLVM's names, for stock lit and for existing scripts."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

from litcheck.console import refuse
from litcheck_harness.builtin_programs.process import NAMES
from litcheck_harness.problem import Problem
from litcheck_harness.system.current import host
from litcheck_harness.system.launchers import is_launcher
from litcheck_harness.system.own_python import module_command
from litcheck_update.kinds.registry import SCRIPTS

_COMMANDS = {name: ["shim", name] for name in (*NAMES, *SCRIPTS)} | {"litcheck-lit": ["run"]}


def main(arguments: list[str]) -> int:
    description = f"Write these executables: {', '.join(_COMMANDS)}."
    parser = argparse.ArgumentParser(prog="litcheck shims", description=description)
    parser.add_argument("folder", metavar="DIR", type=Path, help="where to write them; created if need be")
    folder = parser.parse_args(arguments).folder
    try:
        shims = {folder / name: content for name, content in _shims().items()}
        problems = [
            Problem("exists and is not a litcheck shim; remove it, or choose another folder", str(path))
            for path in shims
            if path.exists() and not is_launcher(str(path))
        ]
        if not problems:
            folder.mkdir(parents=True, exist_ok=True)
            for path, content in shims.items():
                _write(path, content)
    except OSError as error:
        problems = [Problem(error.strerror or str(error), str(folder))]
    return refuse(*problems)


def _shims() -> dict[str, bytes]:
    """By the names of their files."""
    shims: dict[str, bytes] = {}
    for name, arguments in _COMMANDS.items():
        # The others are started by the user, whose PYTHONPATH a suite's configuration may need.
        start = module_command("litcheck") if name in NAMES else [sys.executable, "-P", "-m", "litcheck"]
        command = [*start, *arguments]
        shims.update([host.launcher(name, command, {})])
        if name in shims or name not in NAMES:
            # People run `python update_x.py`, as CMake runs `python litcheck-lit`, with any Python.
            shims[name] = host.python_launcher(command)
    return shims


def _write(path: Path, content: bytes) -> None:
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
        file.write(content)
    os.chmod(file.name, 0o755)
    os.replace(file.name, path)
