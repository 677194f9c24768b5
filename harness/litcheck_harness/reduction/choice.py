"""Runs a test, and chooses the command to reduce and what must stay true of it."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from litcheck_harness.passes.builds import BuildPair, BuildRunner
from litcheck_harness.problem import Problem
from litcheck_harness.reduction.compilation import LoneCompilation, compilations_in
from litcheck_harness.reduction.goals import (
    Goal,
    SameChange,
    SameFailure,
    differences_of,
    failure_of,
    pass_behind,
)

_SPLIT_MARKER = b"// -----"


class WantedChange(NamedTuple):
    """Each field that is set narrows the choice."""

    function: str | None = None
    differences: Collection[str] = ()
    line: int | None = None
    """Of the RUN line."""


def choose_goal(builds: BuildPair, wanted: WantedChange) -> Goal | Problem:
    path = builds.new.test.path
    failure = builds.new.run(builds.new.script.lines).first_failure
    if failure is not None:
        if failure.error:
            return Problem(failure.error, path, failure.line.line)
        failed = [record.words for record in failure.commands if record.status]
        for command, compilation in compilations_in(failure.line, builds.new):
            if command.words in failed and (goal := _same_failure(compilation, builds.new)):
                return goal
        message = "fails, but not in opt, llc or mlir-opt, which are what a reducer can work on"
        return Problem(message, path, failure.line.line)
    if builds.old is None:
        return Problem("no tool fails here; to reduce a change of the output, name the old build with --against", path)

    # The old build makes the inputs, since a new one reads what an old one writes, and not always the other way round.
    for line in builds.old.script.lines:
        if (failure := builds.old.run([line]).first_failure) is not None:
            return Problem(failure.error or "fails with the old build", path, line.line)
        if wanted.line is not None and line.line > wanted.line:
            break
        if line.prefixes and wanted.line not in (None, line.line):
            continue
        for _, compilation in compilations_in(line, builds.old):
            if change := _same_change(compilation, builds, wanted):
                return change
    what = f"the function {wanted.function}" if wanted.function else "any function"
    return Problem(f"opt, llc and mlir-opt print no difference in {what} between the two builds", path)


def _same_failure(compilation: LoneCompilation, build: BuildRunner) -> SameFailure | None:
    for part in _parts(compilation):
        if gist := failure_of(part, part.input, build):
            return SameFailure(part, gist)
    return None


def _same_change(compilation: LoneCompilation, builds: BuildPair, wanted: WantedChange) -> SameChange | None:
    for part in _parts(compilation):
        for function, differences in differences_of(part, part.input, builds).items():
            if wanted.function in (None, function) and differences:
                named = [difference for difference in differences if difference in wanted.differences]
                pass_name = pass_behind(part, part.input, function, builds)
                return SameChange(part, function, (named or differences)[0], pass_name)
    return None


def _parts(compilation: LoneCompilation) -> Iterator[LoneCompilation]:
    """Under -split-input-file each part is an input of its own."""
    if not any(flag.lstrip("-") == "split-input-file" for flag in compilation.flags):
        yield compilation
        return
    for part in compilation.input.split(_SPLIT_MARKER):
        yield compilation.with_input(part)
