"""Recognises the two kinds of tool that can be kept warm. Most runs need no more than this, so it imports little."""

import os
import re
import sys
from typing import TYPE_CHECKING

from litcheck_harness.system.launch import Launch
from litcheck_harness.tools.warm.policy import WarmPolicy

if TYPE_CHECKING:
    from litcheck_harness.tools.warm.connection import Server

PER_COMMAND_VARIABLE = "LIT_CURRENT_TESTCASE"
MAX_NATIVE_ARGUMENTS = 255
_MAX_SCRIPT_BYTES = 1 << 20

_LLVM_TOOL = (
    r"(opt|llc|lli|lld|ld\.lld|ld64\.lld|lld-link|wasm-ld|clang|clang\+\+|flang|fir-opt|FileCheck|split-file"
    r"|yaml2obj|obj2yaml|(llvm|mlir|clang)-[\w-]+)(-\d+)?"
)
_SHEBANG = rb"#![ \t]*(\S+)[ \t]*(.*?)[ \t]*\n"
# What installers write where the interpreter's path is too long for a shebang, or has a space in it.
_LONG_SHEBANG = rb"""#!/bin/sh\n'''exec' (["']?)(/[^"'$\n]+)\1 "\$0" "\$@"\n"""
_CONSOLE_SCRIPT = rb"(?ms)^from [\w.]+ import (\w+)$.*^if __name__ == .__main__.:$.*^ +sys\.exit\(\1[\w.]*\(\)\)\s*\Z"


class Unfit(Exception):
    """Why a tool cannot be kept warm."""


class NativeTool:
    spawns_first = 3
    """A server saves some tens of milliseconds a command, and the first one may have to compile its library."""

    def suits(self, launch: Launch) -> bool:
        # Limits also bind the loader, and a profile's name is settled, with the process's id, before `main`.
        settled_early = launch.limits or "LD_PRELOAD" in launch.env or "LLVM_PROFILE_FILE" in launch.env
        fits = len(launch.argv) <= MAX_NATIVE_ARGUMENTS
        return fits and not settled_early and _is_absolute(launch, "LD_LIBRARY_PATH")

    def open_server(self, launch: Launch) -> "Server":
        from litcheck_harness.tools.warm.native import open_native_server

        return open_native_server(launch)


class PythonScript:
    spawns_first = 1

    def __init__(self, interpreter: tuple[str, ...]) -> None:
        self.interpreter = interpreter

    def suits(self, launch: Launch) -> bool:
        return not launch.limits and _is_absolute(launch, "PYTHONPATH") and _is_absolute(launch, "LD_LIBRARY_PATH")

    def open_server(self, launch: Launch) -> "Server":
        from litcheck_harness.tools.warm.python import open_python_server

        return open_python_server(self.interpreter, launch)


Kind = NativeTool | PythonScript


def kind_of(executable: str, policy: WarmPolicy) -> Kind | None:
    try:
        with open(executable, "rb") as file:
            start = file.read(4)
            script = start + file.read(_MAX_SCRIPT_BYTES) if start.startswith(b"#!") else b""
    except OSError:
        return None
    if start == b"\x7fELF" and sys.platform == "linux":
        wanted = policy.names(executable) or re.fullmatch(_LLVM_TOOL, os.path.basename(executable))
        return NativeTool() if wanted else None
    interpreter = _interpreter(script)
    if not any(re.fullmatch(r"python[\d.]*", os.path.basename(word)) for word in interpreter):
        return None
    is_console_script = len(script) < 1024 and re.search(_CONSOLE_SCRIPT, script)
    return PythonScript(interpreter) if is_console_script or policy.names(executable) else None


def _interpreter(script: bytes) -> tuple[str, ...]:
    if match := re.match(_LONG_SHEBANG, script):
        return (os.fsdecode(match[2]),)
    match = re.match(_SHEBANG, script)
    return tuple(os.fsdecode(word) for word in match.groups() if word) if match else ()


def _is_absolute(launch: Launch, search_path: str) -> bool:
    """A relative entry, or an empty one, makes what is loaded depend on the command's folder."""
    folders = launch.env.get(search_path)
    return os.path.isabs(launch.executable) and (not folders or all(map(os.path.isabs, folders.split(os.pathsep))))
