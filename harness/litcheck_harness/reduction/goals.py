"""What a reduced test must still show: the same failure, or the same change between two builds."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from litcheck_harness.causes.comparison import differences_between
from litcheck_harness.causes.messages import gist_of
from litcheck_harness.passes.attribution import PassFinder
from litcheck_harness.passes.builds import BuildPair, BuildRunner, with_pipelines
from litcheck_harness.passes.outputs import function_bodies
from litcheck_harness.reduction.compilation import LoneCompilation
from litcheck_harness.shell.records import CommandRecord
from litcheck_harness.shell.syntax import Command, Pipeline

# To look up the names in a stack trace takes several times as long as the compilation.
_WITHOUT_SYMBOLIZER = ("env", "LLVM_DISABLE_SYMBOLIZATION=1")


@dataclass(frozen=True)
class SameFailure:
    compilation: LoneCompilation
    gist: str
    """The message, or the pass and the top frames, with names and numbers set aside."""

    def holds(self, text: bytes, builds: BuildPair) -> bool:
        return failure_of(self.compilation, text, builds.new) == self.gist

    def __str__(self) -> str:
        return self.gist


@dataclass(frozen=True)
class SameChange:
    compilation: LoneCompilation
    function: str
    difference: str
    pass_name: str | None

    def holds(self, text: bytes, builds: BuildPair) -> bool:
        found = differences_of(self.compilation, text, builds)
        if self.difference not in found.get(self.function, ()):
            return False
        return pass_behind(self.compilation, text, self.function, builds) == self.pass_name

    def __str__(self) -> str:
        return f"{self.difference} in {self.function}" + (f", from {self.pass_name}" if self.pass_name else "")


Goal = SameFailure | SameChange


def failure_of(compilation: LoneCompilation, text: bytes, build: BuildRunner) -> str | None:
    """None if the compiler succeeds, or does not end in time."""
    with _as_file(compilation, text) as path:
        record = _compile(compilation, path, build)
    if record is None or not record.status:
        return None
    log = (record.stderr or record.stdout).decode(errors="replace")
    return gist_of(log, os.path.basename(path)) or f"the exit status {record.status}"


def differences_of(compilation: LoneCompilation, text: bytes, builds: BuildPair) -> dict[str, list[str]]:
    """The names of the differences in each function that has any. Empty if one of the builds fails."""
    assert builds.old
    bodies = []
    with _as_file(compilation, text) as path:
        for build in (builds.old, builds.new):
            record = _compile(compilation, path, build)
            if record is None or record.status != 0:
                return {}
            bodies.append(function_bodies(record.stdout, text, builds.languages))
    old, new = bodies
    found = {}
    for name, body in new.items():
        if name in old and old[name].lines != body.lines:
            differences = differences_between(old[name].lines, body.lines, body.language)
            found[name] = [difference.name for difference in differences]
    return found


def pass_behind(compilation: LoneCompilation, text: bytes, function: str, builds: BuildPair) -> str | None:
    assert builds.old
    with _as_file(compilation, text) as path:
        script = builds.new.script
        line = with_pipelines(script.lines[0], [Pipeline(";", (compilation.command(path),))])
        script = replace(script, lines=(line,))
        finder = PassFinder(replace(builds.old, script=script), replace(builds.new, script=script), 0, builds.versions)
        return finder.attribute([function])[function].name


@contextmanager
def _as_file(compilation: LoneCompilation, text: bytes) -> Iterator[str]:
    with tempfile.TemporaryDirectory(prefix="litcheck-") as folder:
        path = Path(folder, f"candidate{compilation.suffix}")
        path.write_bytes(text)
        yield str(path)


def _compile(compilation: LoneCompilation, path: str, build: BuildRunner) -> CommandRecord | None:
    command = compilation.command(path)
    (line,) = build.run_command(Command((*_WITHOUT_SYMBOLIZER, *command.words), command.redirects)).lines
    return None if line.error else line.commands[-1]
