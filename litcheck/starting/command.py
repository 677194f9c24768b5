"""Turns a command that works in the user's shell into one that works in a RUN line of any checkout."""

import os
import re
import shlex
import shutil
from pathlib import Path
from typing import NamedTuple

from litcheck_harness.system.current import host
from litcheck_harness.system.paths import relative_path
from litcheck_harness.tools.toolchain import program_in

ROOT = "%root"
_EMBEDDED_TOOLS = ("opt", "llc", "llvm-as", "llvm-dis")
_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")
_WORD = re.compile(rf"""(?:{_QUOTED.pattern}|[^\s'"|&;<>=])+""")
"""The value of `--flag=value` is a word of its own."""


class SuiteCommand(NamedTuple):
    text: str
    settings: dict[str, object]
    """What it needs in `litcheck.yaml`."""


def suite_command(command: str, folder: Path, example: Path | None) -> SuiteCommand:
    """A test starts in its own folder, so paths are made relative to the suite. For the suite `test`,

    build/toyc --prelude=lib/std.toy    becomes    toyc --prelude=%root/../lib/std.toy %s

    with `../build` on the search path.
    """
    command = command.strip()
    settings: dict[str, object] = {}

    def rewritten(found: re.Match[str]) -> str:
        word = _QUOTED.sub(lambda quoted: quoted[0][1:-1], found[0])
        is_program = found.start() == 0
        if example and os.path.isfile(word) and example.samefile(word):
            return "%s"
        if os.path.isabs(word) and not Path(word).is_relative_to(Path.cwd()):
            return found[0]
        if is_program and word in _EMBEDDED_TOOLS and not shutil.which(word):
            settings["llvm"] = "embedded"
        elif is_program and _is_own_program(word):
            settings["search-path"] = [_from_suite(os.path.dirname(word) or os.curdir, folder)]
            return shlex.quote(host.program_name(word))
        elif _is_path(word):
            settings["root-substitution"] = ROOT
            return f"{ROOT}/{shlex.quote(_from_suite(word, folder))}"
        return found[0]

    text = _WORD.sub(rewritten, command)
    if "%s" not in text:
        first, pipe, rest = text.partition(" | ")
        text = f"{first} %s{pipe}{rest}"
    return SuiteCommand(text, settings)


def _is_own_program(word: str) -> bool:
    """Whether it is a file of the project, and not found on PATH. Windows also looks in the current folder."""
    folder, name = os.path.split(word)
    if not (os.path.isfile(word) or program_in(folder, name)):
        return False
    found = shutil.which(word)
    return bool(folder) or not found or os.path.dirname(found) == os.curdir


def _is_path(word: str) -> bool:
    """`build` in `toyc build` is a subcommand, even if there is such a folder."""
    return bool("." in word or os.path.dirname(word)) and os.path.exists(word)


def _from_suite(path: str, folder: Path) -> str:
    return relative_path(path, folder.resolve())
