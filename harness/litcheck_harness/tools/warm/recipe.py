"""From a command to the server that could run it. Most runs need no more than this, so it imports little."""

import os
import re
import warnings
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from litcheck_harness.system.launch import Launch
from litcheck_harness.system.linux.streams import StreamKind, kind_of
from litcheck_harness.tools.warm.policy import WarmPolicy
from litcheck_harness.tools.warm.python_server.imports import leading_imports
from litcheck_harness.tools.warm.python_server.protocol import PER_COMMAND_VARIABLE

MAX_NATIVE_ARGUMENTS = 255
MAX_NATIVE_WORD_BYTES = 4095
"""`preload.c` has a page for each."""
_MAX_SCRIPT_BYTES = 1 << 20
_SERVER_SCRIPT = os.path.join(os.path.dirname(__file__), "python_server", "start.py")

_LLVM_TOOL = (
    r"(opt|llc|lli|lld|ld\.lld|ld64\.lld|lld-link|wasm-ld|clang|clang\+\+|flang|fir-opt|FileCheck|split-file"
    r"|yaml2obj|obj2yaml|(llvm|mlir|clang)-[\w-]+)(-\d+)?"
)
_PYTHON = r"python(3[\d.]*)?"
_SERVED_BY_DEFAULT = re.compile(f"{_LLVM_TOOL}|{_PYTHON}")
_PYTHON_FLAG = r"-[BbEIOPsu]+|-W.+"
"""Those that only settle something as the interpreter starts."""
_LAUNCHERS = ("/bin/sh", "/usr/bin/env", "/bin/env")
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
    programs: int = 1
    """How many run in turn in the server's process: two where `env` or `sh` starts Python."""

    @property
    def own_variables(self) -> tuple[str, ...]:
        """Those that each command brings, and that the server must not read.

        bash sets the two folders for each test, and PATH leads to each worker's own stand-ins.
        """
        return (PER_COMMAND_VARIABLE, "PWD", "OLDPWD", "PATH") if self.is_native else (PER_COMMAND_VARIABLE,)

    def draws_hash_seed(self, env: Mapping[str, str]) -> bool:
        if self.is_native:
            return False
        flags = self.argv[: self.argv.index(_SERVER_SCRIPT)]
        ignores_environment = any(re.fullmatch(r"-[a-zA-Z]*[EI][a-zA-Z]*", flag) for flag in flags)
        return ignores_environment or not env.get("PYTHONHASHSEED", "").isdecimal()


class ForkRequest(NamedTuple):
    name: str
    """The tool, as a note would call it."""
    recipes: Sequence[Recipe]
    """The one that saves most comes first."""
    words: Sequence[bytes]
    """The values of the own variables, and what follows a native program's name, or Python's own flags."""


def request_for(launch: Launch, policy: WarmPolicy) -> ForkRequest | None:
    # A fork gets no more of its launch than this. Limits, for one, also bind the loader.
    plain = Launch(
        launch.executable, launch.argv, launch.cwd, launch.env, launch.stdin, launch.stdout, launch.stderr, launch.umask
    )
    # A tool that is loaded may ask whether it has a terminal.
    if launch != plain or any(map(os.isatty, (launch.stdin, launch.stdout, launch.stderr))):
        return None
    if not (os.path.isabs(launch.executable) and os.access(launch.executable, os.X_OK)):
        return None
    name = os.path.basename(launch.executable)
    if re.fullmatch(_PYTHON, name):
        flags = 1
        while flags < len(launch.argv) and re.fullmatch(_PYTHON_FLAG, launch.argv[flags]):
            flags += 1
        return _python(launch.executable, launch.argv[:flags], launch.argv[flags:], launch, policy)
    start = read_start(launch.executable, 1024)
    if interpreter := _python_in_shebang(start):
        return _python(interpreter[0], interpreter, [launch.executable, *launch.argv[1:]], launch, policy)
    if not start.startswith(b"\x7fELF") or not could_be_served(name, policy):
        return None
    errors = kind_of(launch.stderr)
    if errors is None or len(launch.argv) > MAX_NATIVE_ARGUMENTS or "LD_PRELOAD" in launch.env:
        return None
    recipe = Recipe(launch.executable, (launch.argv[0],), is_native=True, errors=errors)
    request = _request(name, [recipe], launch.argv[1:], launch)
    return request if request and max(map(len, request.words)) <= MAX_NATIVE_WORD_BYTES else None


def _request(name: str, recipes: Sequence[Recipe], arguments: Sequence[str], launch: Launch) -> ForkRequest | None:
    words = [launch.env.get(variable, "") for variable in recipes[0].own_variables]
    words += arguments
    if any("\0" in word for word in words):
        return None
    return ForkRequest(name, recipes, [os.fsencode(word) for word in words])


def could_be_served(program_name: str, policy: WarmPolicy) -> bool:
    return policy.names(program_name) or _SERVED_BY_DEFAULT.fullmatch(program_name) is not None


def _python(
    executable: str, interpreter: Sequence[str], words: Sequence[str], launch: Launch, policy: WarmPolicy
) -> ForkRequest | None:
    def recipe(*work: str) -> Recipe:
        imports = "later" if policy.later_imports else "leading"
        programs = 2 if executable in _LAUNCHERS else 1
        return Recipe(executable, (*interpreter, _SERVER_SCRIPT, imports, *work), is_native=False, programs=programs)

    if len(words) > 1 and words[0] == "-m":
        return _request(words[1], [recipe("module", words[1])], words, launch)
    if not words or words[0].startswith(("-", "/dev/", "/proc/")) or words[0].endswith(".pyc"):
        return None
    script = os.path.join(launch.cwd, words[0])
    source = read_start(script, _MAX_SCRIPT_BYTES)
    imports = _leading_imports(source) if 0 < len(source) < _MAX_SCRIPT_BYTES else None
    if imports is None:
        return None
    recipes = [recipe("script", os.path.dirname(os.path.realpath(script)), imports)]
    if policy.later_imports:
        recipes.append(recipe("script", "", ""))  # Scripts that are run once can still share what is learnt.
    return _request(os.path.basename(script), recipes, words, launch)


def read_start(path: str, size: int) -> bytes:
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
