"""Programs on disk, so that a script or a shell that a test starts gets the same tools as its RUN lines."""

import os
import tempfile
from collections.abc import Mapping
from pathlib import Path

from litcheck_harness.builtin_programs.call import GIVE_UP_NOTES
from litcheck_harness.llvm.identity import EMBEDDED
from litcheck_harness.system.current import host
from litcheck_harness.system.own_python import module_command
from litcheck_harness.tools.toolchain import UTILITIES, Toolchain


class StandIns:
    """Each worker has its own, so what they write down belongs to the test that the worker is running."""

    def __init__(self, toolchain: Toolchain, scratch: str) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="tools-", dir=scratch))
        self.refusals = str(self.folder / "refusals")
        # What the user chose goes before the suite's own programs, and what only fills a gap goes after them.
        chosen, spare = self.folder / "chosen", self.folder / "spare"
        self._chosen: dict[str, str] = {}
        for tool, replacement in toolchain.replacements.items():
            embedded = [*module_command("litcheck_harness.tools.embedded_process"), self.refusals, tool]
            self._chosen[tool] = _write_program(
                chosen, tool, embedded if replacement == EMBEDDED else [replacement], {}
            )
        for name in UTILITIES if toolchain.filecheck != "suite" else ():
            command = [*module_command("litcheck"), "shim", name]
            variables = {GIVE_UP_NOTES: self.refusals} if name == "FileCheck" else {}
            if toolchain.filecheck == "builtin":
                self._chosen[name] = _write_program(chosen, name, command, variables)
            else:
                _write_program(spare, name, command, variables)
        self._first = [str(chosen)] if self._chosen else []
        self._last = [str(spare)] if toolchain.filecheck == "auto" else []

    def added_to(self, environment: Mapping[str, str]) -> dict[str, str]:
        folders = [*self._first, environment.get("PATH") or os.defpath, *self._last]
        return {**environment, "PATH": os.pathsep.join(folders)}

    def removed_from(self, environment: dict[str, str]) -> dict[str, str]:
        if "PATH" not in environment:
            return environment
        folders = [folder for folder in environment["PATH"].split(os.pathsep) if folder not in self._first + self._last]
        return {**environment, "PATH": os.pathsep.join(folders)}

    def instead_of(self, program: str) -> str:
        """The stand-in, if the user chose another than the suite's program. Otherwise the program itself."""
        return self._chosen.get(host.program_name(program), program)

    def instead_of_path(self, word: str) -> str:
        """The same for a word that need not be a program. PATH sees to those that are named without a folder."""
        stand_in = self.instead_of(word)
        is_program = stand_in != word and os.path.isabs(word) and host.is_program(word)
        return stand_in if is_program else word

    def take_refusal(self) -> str | None:
        """What a tool of litcheck's could not do since the last call, whatever its caller made of the status."""
        if not os.path.exists(self.refusals):
            return None
        reason = os.fsdecode(Path(self.refusals).read_bytes()).partition("\n")[0]
        os.unlink(self.refusals)
        return reason


def _write_program(folder: Path, name: str, command: list[str], variables: Mapping[str, str]) -> str:
    file_name, content = host.launcher(name, command, variables)
    folder.mkdir(exist_ok=True)
    path = folder / file_name
    path.write_bytes(content)
    path.chmod(0o755)
    return str(path)
