"""A copy of a build's tools that goes on working after the build has changed, or is gone.

bin/         the tools
lib/         those of their libraries that are the build's own, and clang's resource folder
libexec/     any tool that has the build's path compiled in; `bin` then has a script that starts it
"""

import os
import shlex
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from litcheck_harness.problem import Problem
from litcheck_harness.system.current import host
from litcheck_harness.system.linux.libraries import LIBRARY_PATH
from litcheck_harness.tools.toolchain import program_in

_MARKER = "litcheck-snapshot.txt"
_LAUNCHER = """\
#!/bin/sh
root=$(dirname "$(dirname "$(readlink -f "$0")")")
{variable}="$root/lib${{{variable}:+:${variable}}}" exec "$root/libexec/"{name} "$@"
"""


class ToolSnapshot(NamedTuple):
    tools: int
    libraries: int
    size: int
    """In bytes."""


def take_tool_snapshot(tools: Path, names: Sequence[str], destination: Path) -> ToolSnapshot | Problem:
    """Copies the named programs of the folder `tools`, or all. An earlier snapshot is replaced whole or not at all."""
    programs = _programs(tools, names)
    if isinstance(programs, Problem):
        return programs
    if problem := _unfit_destination(destination, tools):
        return problem
    destination = destination.resolve()
    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".litcheck-", dir=destination.parent) as scratch:
        copy = Path(scratch, "new")
        snapshot = _copy_build(programs, tools.resolve().parent, copy)
        if isinstance(snapshot, Problem):
            return snapshot
        (copy / _MARKER).write_bytes(b"A copy of %s, made by litcheck snapshot.\n" % bytes(tools))
        if destination.exists():
            destination.rename(Path(scratch, "old"))
        copy.rename(destination)
    return snapshot


def _programs(tools: Path, names: Sequence[str]) -> list[Path] | Problem:
    programs = []
    for name in dict.fromkeys(names):
        path = program_in(str(tools), name) or tools / name
        if os.path.dirname(name) or not host.is_program(path):
            return Problem(f"has no tool {name}", str(tools))
        programs.append(Path(path))
    programs = programs or [path for path in sorted(tools.iterdir()) if host.is_program(path)]
    return programs or Problem("has no tools", str(tools))


def _unfit_destination(destination: Path, tools: Path) -> Problem | None:
    if tools.resolve().is_relative_to(destination.resolve()):
        return Problem("holds the tools that are to be copied", str(destination))
    if not destination.exists() or (destination / _MARKER).is_file():
        return None
    if destination.is_dir() and not any(destination.iterdir()):
        return None
    return Problem("exists and is no snapshot, so it is not replaced", str(destination))


def _copy_build(programs: Sequence[Path], build: Path, copy: Path) -> ToolSnapshot | Problem:
    (copy / "bin").mkdir(parents=True)
    (copy / "lib").mkdir()
    # clang++ is a link to clang, which acts on the name that it is called by.
    names_by_file: dict[Path, list[str]] = {}
    for program in programs:
        names_by_file.setdefault(program.resolve(), []).append(program.name)

    libraries: set[str] = set()
    for file, names in names_by_file.items():
        _install(file, names, copy / "bin")
        own = _own_libraries(file, build)
        if own is None:
            libraries = libraries or _copy_all_libraries(build, copy)
            continue
        for name in own.keys() - libraries:
            shutil.copy(own[name], copy / "lib" / name)
        libraries.update(own)
        if not _loads_copies(copy / "bin" / names[0], list(own), copy, None):
            _move_behind_launchers(names, copy)
            if not _loads_copies(copy / "libexec" / names[0], list(own), copy, str(copy / "lib")):
                message = "insists on the build's own libraries, so a copy would follow the rebuild"
                return Problem(f"{message}; link it with -Wl,--enable-new-dtags", str(file))

    if any(program.name.startswith(("clang", "flang")) for program in programs):
        for resources in build.glob("lib*/clang"):
            target = copy / resources.relative_to(build)
            shutil.copytree(resources, target, copy_function=shutil.copy, ignore_dangling_symlinks=True)
    size = sum(path.lstat().st_size for path in copy.rglob("*"))
    return ToolSnapshot(len(programs), len(libraries), size)


def _own_libraries(program: Path, build: Path) -> dict[str, str] | None:
    """The system's libraries are left where they are. None if the system cannot tell."""
    loaded = host.libraries_of(str(program))
    if loaded is None:
        return None
    own = {}
    for name, path in loaded.items():
        if Path(path).is_relative_to(build) or (build / "lib" / name).exists():
            own[name] = path
    return own


def _copy_all_libraries(build: Path, copy: Path) -> set[str]:
    """To the same places, since LLVM's tools look for them from their own folder."""
    libraries = [path for pattern in host.library_patterns for path in build.glob(pattern) if path.is_file()]
    for library in libraries:
        shutil.copy(library, copy / library.relative_to(build))
    return {library.name for library in libraries}


def _install(file: Path, names: Sequence[str], folder: Path) -> None:
    first, *others = names
    shutil.copy(file, folder / first)
    for name in others:
        if not host.link(Path(first), folder / name):
            shutil.copy(file, folder / name)


def _loads_copies(program: Path, names: Sequence[str], copy: Path, search_first: str | None) -> bool:
    if not names:
        return True
    loaded = host.libraries_of(str(program), search_first) or {}
    return all(Path(loaded.get(name, "")).is_relative_to(copy) for name in names)


def _move_behind_launchers(names: Sequence[str], copy: Path) -> None:
    (copy / "libexec").mkdir(exist_ok=True)
    for name in names:
        launcher = copy / "bin" / name
        launcher.rename(copy / "libexec" / name)
        launcher.write_bytes(os.fsencode(_LAUNCHER.format(variable=LIBRARY_PATH, name=shlex.quote(name))))
        launcher.chmod(0o755)
