"""Programs on disk, so that a script or a shell that a test starts gets the same tools as its RUN lines."""

import os
import shlex
import tempfile
from collections.abc import Mapping
from pathlib import Path

from litcheck_harness.builtin_programs.call import GIVE_UP_NOTES
from litcheck_harness.llvm.identity import EMBEDDED
from litcheck_harness.system.own_python import module_command
from litcheck_harness.tools.origin import SHIM_SIGNATURE
from litcheck_harness.tools.toolchain import UTILITIES, Toolchain


class StandIns:
    """Each worker has its own, so what they write down belongs to the test that the worker is running."""

    def __init__(self, toolchain: Toolchain, scratch: str) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="tools-", dir=scratch))
        self._refusals = self.folder / "refusals"
        # What the user chose goes before the suite's own programs, and what only fills a gap goes after them.
        self._chosen, self._spare = self.folder / "chosen", self.folder / "spare"
        self._names = set(toolchain.replacements)
        for tool, replacement in toolchain.replacements.items():
            embedded = [*module_command("litcheck_harness.tools.embedded_process"), str(self._refusals), tool]
            _write_script(self._chosen / tool, embedded if replacement == EMBEDDED else [replacement])
        notes = f"export {GIVE_UP_NOTES}={shlex.quote(str(self._refusals))}\n"
        for name in UTILITIES if toolchain.filecheck != "suite" else ():
            folder = self._chosen if toolchain.filecheck == "builtin" else self._spare
            _write_script(
                folder / name, [*module_command("litcheck"), "shim", name], notes if name == "FileCheck" else ""
            )
        if toolchain.filecheck == "builtin":
            self._names.update(UTILITIES)
        self._first = [str(self._chosen)] if self._names else []
        self._last = [str(self._spare)] if toolchain.filecheck == "auto" else []

    def added_to(self, environment: Mapping[str, str]) -> dict[str, str]:
        folders = [*self._first, environment.get("PATH") or os.defpath, *self._last]
        return {**environment, "PATH": os.pathsep.join(folders)}

    def instead_of(self, program: str) -> str:
        """The stand-in, if the user chose another than the suite's program. Otherwise the program itself."""
        name = os.path.basename(program)
        return str(self._chosen / name) if name in self._names else program

    def instead_of_path(self, word: str) -> str:
        """The same for a word that need not be a program. PATH sees to those that are named without a folder."""
        stand_in = self.instead_of(word)
        is_program = stand_in != word and os.path.isabs(word) and os.path.isfile(word) and os.access(word, os.X_OK)
        return stand_in if is_program else word

    def note_refusal(self, reason: str) -> None:
        with self._refusals.open("ab") as notes:
            notes.write(os.fsencode(f"{reason}\n"))

    def take_refusal(self) -> str | None:
        """What a tool of litcheck's could not do since the last call, whatever its caller made of the status."""
        if not self._refusals.exists():
            return None
        reason = os.fsdecode(self._refusals.read_bytes()).partition("\n")[0]
        self._refusals.unlink()
        return reason


def _write_script(path: Path, command: list[str], prelude: str = "") -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(os.fsencode(f'#!/bin/sh\n{SHIM_SIGNATURE}\n{prelude}exec {shlex.join(command)} "$@"\n'))
    path.chmod(0o755)
