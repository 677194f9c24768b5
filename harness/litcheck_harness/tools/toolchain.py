"""Which `opt`, `llc` and FileCheck a RUN line means."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from litcheck_harness.llvm.identity import EMBEDDED
from litcheck_harness.system.current import host
from litcheck_harness.system.paths import name_on_disk
from litcheck_harness.tools.origin import Origin, origin_of

LLVM_TOOLS = ("opt", "llc")
EMBEDDED_TOOLS = (*LLVM_TOOLS, "llvm-as", "llvm-dis")
UTILITIES = ("FileCheck", "not", "count", "split-file")

FileCheckChoice = Literal["auto", "builtin", "suite"]


@dataclass(frozen=True)
class Toolchain:
    replacements: Mapping[str, str] = field(default_factory=dict)
    """From a tool's name to a path or EMBEDDED. A tool that is not here is the one that the suite finds."""
    folder: str | None = None
    """Searched first for every other tool."""
    filecheck: FileCheckChoice = "auto"
    _origins: dict[tuple[str, int, int], Origin] = field(default_factory=dict, compare=False)

    @staticmethod
    def named(llvm: str, filecheck: FileCheckChoice) -> "Toolchain":
        """The toolchain for EMBEDDED, or for a folder of tools."""
        if llvm == EMBEDDED:
            return Toolchain(dict.fromkeys(EMBEDDED_TOOLS, EMBEDDED), None, filecheck)
        return Toolchain(
            {tool: program_in(llvm, tool) or os.path.join(llvm, tool) for tool in LLVM_TOOLS}, llvm, filecheck
        )

    def replacement(self, program: str) -> str | None:
        # LLVM's configurations rewrite tool names to full paths, so only the last part tells the tool.
        return self.replacements.get(host.program_name(program))

    def stands_in_for(self, program: str, found: str | None) -> bool:
        """Whether litcheck's own utility takes the place of a program, which the shell finds at `found`."""
        name = host.program_name(program)
        if name not in UTILITIES or self.filecheck == "suite":
            return False
        if self.filecheck == "builtin":
            return True
        # Where file names have no case, a search for FileCheck also finds PyPI's `filecheck`, which pip has installed.
        if found is None or (name == "FileCheck" and host.program_name(name_on_disk(found)) == "filecheck"):
            return name == program
        return self.origin(found) is not Origin.OTHER

    def origin(self, path: str) -> Origin:
        # A test may write a program, and write it again.
        status = os.stat(path)
        identity = (path, status.st_ino, status.st_ctime_ns)
        if identity not in self._origins:
            self._origins[identity] = origin_of(path)
        return self._origins[identity]


def program_in(folder: str, name: str) -> str | None:
    """The path of `opt`, or of `opt.exe`."""
    candidates = (os.path.join(folder, name + suffix) for suffix in host.program_suffixes)
    return next(filter(os.path.isfile, candidates), None)


def tool_folder(path: str) -> str | None:
    """The folder with `opt` or `llc`, given that folder or the prefix above it."""
    for folder in (path, os.path.join(path, "bin")):
        if any(program_in(folder, tool) for tool in LLVM_TOOLS):
            return os.path.abspath(folder)
    return None
