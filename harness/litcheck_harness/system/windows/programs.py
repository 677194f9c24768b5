"""Programs as Windows starts them, and commands as its shells read them."""

import io
import os
import re
import shlex
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.machinery import PathFinder

from litcheck_harness.system.launch import Launch
from litcheck_harness.system.launchers import SIGNATURE

_WAIT_SECONDS = 0.05
_STARTS_PROGRAM = """\
import subprocess, sys

sys.exit(subprocess.call({command!a} + sys.argv[1:]))
"""
_RUNS_MODULE = """\
import runpy, sys

del sys.path[0]
sys.argv[1:1] = {arguments!a}
runpy.run_module({module!a}, run_name="__main__")
"""


class Spawned:
    def __init__(self, launch: Launch) -> None:
        self._process = subprocess.Popen(
            launch.command_line or launch.argv,
            executable=launch.executable,
            cwd=launch.cwd,
            env=launch.env,
            stdin=launch.stdin,
            stdout=launch.stdout,
            stderr=launch.stderr,
        )
        self.pid = self._process.pid

    def wait(self) -> int:
        while True:
            # In short turns, since neither an alarm nor Ctrl-C ends a wait.
            with suppress(subprocess.TimeoutExpired):
                return self._process.wait(_WAIT_SECONDS)


def executable_for(command: Sequence[str], variables: Mapping[str, str]) -> bytes:
    """An `.exe` such as pip writes for a script: distlib's launcher, a `#!` line, and a zip file for Python to run.

    A batch file would not do. Other programs do not find one, and cmd would act on the `|` and `%` in its arguments.
    """
    import zipfile

    script = f"{SIGNATURE}\nimport os\n\nos.environ.update({dict(variables)!a})\n"
    flags = "-PE"
    if command[0] == sys.executable and command[2:3] == ["-m"]:  # This spares a second Python.
        flags = command[1]
        script += _RUNS_MODULE.format(module=command[3], arguments=list(command[4:]))
    else:
        script += _STARTS_PROGRAM.format(command=list(command))
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr(zipfile.ZipInfo("__main__.py"), script)
    return _launcher() + f'#!"{sys.executable}" {flags}\n'.encode() + archive.getvalue()


def script_for(command: Sequence[str]) -> bytes:
    return f"{SIGNATURE}\n{_STARTS_PROGRAM.format(command=list(command))}".encode()


def _launcher() -> bytes:
    package = PathFinder.find_spec("distlib")  # Its Python is slow to import, and not needed.
    if package is None or package.origin is None:
        raise OSError("needs the package distlib, which is not installed")
    name = "t64-arm.exe" if "ARM64" in sys.version else "t64.exe"
    with open(os.path.join(os.path.dirname(package.origin), name), "rb") as file:
        return file.read()


def quote(word: str) -> str:
    """Git's bash sets MSYSTEM, and cmd sets PROMPT. Most words have a spelling that suits PowerShell as well."""
    if "MSYSTEM" in os.environ:
        return shlex.quote(word)
    if re.fullmatch(r"(?!-[^-].*[.:])[\w+=:./\\-]+", word):  # PowerShell splits `-Da.b` at the dot.
        return word
    if "PROMPT" not in os.environ and re.search('["$`]', word):
        return "'" + word.replace("'", "''") + "'"
    # A backslash is doubled only before a quote. cmd expands a % even within quotes, so it is put outside them.
    special = '["%]' if "PROMPT" in os.environ else '"'
    word = re.sub(rf"(\\+)(?={special}|\Z)", r"\1\1", word)
    return '"' + re.sub(special, lambda found: '""' if found[0] == '"' else '"^%"', word) + '"'
