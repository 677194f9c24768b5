"""From a command to the server that could run it. Most runs need no more than this, so it imports little."""

import os
import re
import warnings
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from litcheck_harness.system.launch import Launch
from litcheck_harness.system.streams import StreamKind, kind_of
from litcheck_harness.tools.warm.policy import WarmPolicy
from litcheck_harness.tools.warm.python_server.imports import leading_imports
from litcheck_harness.tools.warm.python_server.protocol import PER_COMMAND_VARIABLE

MAX_NATIVE_ARGUMENTS = 255
_MAX_SCRIPT_BYTES = 1 << 20
_SERVER_SCRIPT = os.path.join(os.path.dirname(__file__), "python_server", "start.py")

_LLVM_TOOL = (
    r"(opt|llc|lli|lld|ld\.lld|ld64\.lld|lld-link|wasm-ld|clang|clang\+\+|flang|fir-opt|FileCheck|split-file"
    r"|yaml2obj|obj2yaml|(llvm|mlir|clang)-[\w-]+)(-\d+)?"
)
_PYTHON = r"python(3[\d.]*)?"
_PYTHON_FLAG = r"-[BbEIOPsu]+|-W.+"
"""Those that only settle something as the interpreter starts."""
_SHEBANG = rb"#![ \t]*([^ \t\n]{1,200})[ \t]*(.{0,50}?)[ \t]*\n"
# What installers write where the interpreter's path is too long for a shebang, or has a space in it.
_LONG_SHEBANG = rb"""#!/bin/sh\n'''exec' (["']?)(/[^"'$\n]+)\1 "\$0" "\$@"\n"""


class Recipe(NamedTuple):
    """How to start a server. Two commands can share one if they have the same recipe and environment."""

    executable: str
    argv: tuple[str, ...]
    is_native: bool
    errors: StreamKind = "null"
    """LLVM asks as it loads what its standard error is, so a native server has one like its commands'."""

    @property
    def own_variables(self) -> tuple[str, ...]:
        """Those that each command brings, and that the server must not read. bash sets the last two for each test."""
        return (PER_COMMAND_VARIABLE, "PWD", "OLDPWD") if self.is_native else (PER_COMMAND_VARIABLE,)


class Request(NamedTuple):
    name: str
    """The tool, as a note would call it."""
    recipes: Sequence[Recipe]
    """The one that saves most comes first."""
    words: Sequence[str]
    """A native program's `argv`, or what follows Python's own flags."""


def request_for(launch: Launch, policy: WarmPolicy) -> Request | None:
    # Limits also bind the loader, and a tool that is loaded may ask whether it has a terminal.
    if launch.limits or any(map(os.isatty, (launch.stdin, launch.stdout, launch.stderr))):
        return None
    if not (os.path.isabs(launch.executable) and os.access(launch.executable, os.X_OK)):
        return None
    name = os.path.basename(launch.executable)
    if re.fullmatch(_PYTHON, name):
        flags = 1
        while flags < len(launch.argv) and re.fullmatch(_PYTHON_FLAG, launch.argv[flags]):
            flags += 1
        return _python(launch.executable, launch.argv[:flags], launch.argv[flags:], launch.cwd, policy)
    start = _read(launch.executable, 1024)
    if interpreter := _python_in_shebang(start):
        return _python(interpreter[0], interpreter, [launch.executable, *launch.argv[1:]], launch.cwd, policy)
    if not start.startswith(b"\x7fELF") or not (policy.names(name) or re.fullmatch(_LLVM_TOOL, name)):
        return None
    errors = kind_of(launch.stderr)
    if errors is None or len(launch.argv) > MAX_NATIVE_ARGUMENTS or "LD_PRELOAD" in launch.env:
        return None
    # Each command's arguments take the place of these, where a runtime may have noted their address.
    argv = (launch.argv[0], *[""] * (MAX_NATIVE_ARGUMENTS - 1))
    return Request(name, [Recipe(launch.executable, argv, is_native=True, errors=errors)], launch.argv)


def _python(
    executable: str, interpreter: Sequence[str], words: Sequence[str], cwd: str, policy: WarmPolicy
) -> Request | None:
    def recipe(*work: str) -> Recipe:
        imports = "later" if policy.later_imports else "leading"
        return Recipe(executable, (*interpreter, _SERVER_SCRIPT, imports, *work), is_native=False)

    if len(words) > 1 and words[0] == "-m":
        return Request(words[1], [recipe("module", words[1])], words)
    if not words or words[0].startswith(("-", "/dev/", "/proc/")):
        return None
    script = os.path.join(cwd, words[0])
    source = _read(script, _MAX_SCRIPT_BYTES)
    imports = _leading_imports(source) if 0 < len(source) < _MAX_SCRIPT_BYTES else None
    if imports is None:
        return None
    recipes = [recipe("script", os.path.dirname(os.path.realpath(script)), imports)]
    if policy.later_imports:
        recipes.append(recipe("script", "", ""))  # Scripts that are run once can still share what is learnt.
    return Request(os.path.basename(script), recipes, words)


def _read(path: str, size: int) -> bytes:
    try:
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return file.read(size)
    except OSError:
        pass  # Spawning the command reports it.
    return b""


def _python_in_shebang(start: bytes) -> tuple[str, ...]:
    if match := re.match(_LONG_SHEBANG, start):
        python = os.fsdecode(match[2])
        # Through the shell as well, which adds to the environment.
        return ("/bin/sh", "-c", 'exec "$0" "$@"', python) if re.fullmatch(_PYTHON, os.path.basename(python)) else ()
    if match := re.match(_SHEBANG, start):
        program, argument = map(os.fsdecode, match.groups())
        name = os.path.basename(program)
        if re.fullmatch(f"{_PYTHON} ({_PYTHON_FLAG})?|env {_PYTHON}", f"{name} {argument}"):
            return (program, argument) if argument else (program,)
    return ()


@lru_cache(maxsize=32)
def _leading_imports(source: bytes) -> str | None:
    from ast import unparse

    try:
        with warnings.catch_warnings(action="ignore"):
            return unparse(leading_imports(source))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
