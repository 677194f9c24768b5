"""What each FileCheck of a test is given by the old build and by the new, function by function."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from litcheck_harness.causes.figures import Figure, figure_difference, spill_differences
from litcheck_harness.execution.transcript import Transcript
from litcheck_harness.passes.attribution import Attribution, PassFinder
from litcheck_harness.passes.builds import BuildPair
from litcheck_harness.passes.outputs import FunctionBody, function_bodies
from litcheck_harness.reading.resources import usage_in


class FunctionPair(NamedTuple):
    """A function that the two builds print differently."""

    name: str
    position: int
    """Of the RUN line, among the script's."""
    targets: tuple[str, ...]
    old: FunctionBody | None
    new: FunctionBody | None
    """None if that build does not print it."""
    regressions: tuple[str, ...]
    """Such as `VGPRs 24 -> 40`."""


class OutputDifferences(NamedTuple):
    functions: list[FunctionPair]
    lines: dict[int, tuple[str, ...]]
    """The position and the targets of each RUN line whose output differs, in a function or elsewhere."""


def compare_outputs(builds: BuildPair, old: Transcript, new: Transcript) -> OutputDifferences:
    """The transcripts are of the whole script, with FileCheck's input captured."""
    found = OutputDifferences([], {})
    source = Path(builds.new.test.path).read_bytes()
    for position, (old_line, new_line) in enumerate(zip(old.lines, new.lines, strict=False)):
        if old_line.failed or new_line.failed:
            break
        for old_call, new_call in zip(old_line.checks, new_line.checks, strict=False):
            if old_call.input == new_call.input:
                continue
            found.lines[position] = new_line.targets
            blank = FunctionPair("", position, new_line.targets, None, None, ())
            found.functions.extend(_differing_functions(blank, old_call.input, new_call.input, source, builds))
    return found


def _differing_functions(
    blank: FunctionPair, old_output: bytes, new_output: bytes, source: bytes, builds: BuildPair
) -> Iterator[FunctionPair]:
    old_bodies = function_bodies(old_output, source, builds.languages)
    new_bodies = function_bodies(new_output, source, builds.languages)
    old_usage = usage_in(old_output.decode(errors="replace"))
    new_usage = usage_in(new_output.decode(errors="replace"))
    for name in {**new_bodies, **old_bodies}:
        old, new = old_bodies.get(name), new_bodies.get(name)
        if old == new and old_usage.get(name) == new_usage.get(name):
            continue
        regressions = _worse_resources(old_usage.get(name, {}), new_usage.get(name, {}))
        if old and new:
            regressions += [difference.name for difference in spill_differences(old.lines, new.lines)]
        yield blank._replace(name=name, old=old, new=new, regressions=tuple(regressions))


def _worse_resources(old: dict[str, str], new: dict[str, str]) -> list[str]:
    worse = []
    for field, value in old.items():
        was = Figure(field, value.partition(" bytes")[0])
        now = Figure(field, new.get(field, value).partition(" bytes")[0])
        difference = figure_difference(was, now)
        if difference.is_regression:
            worse.append(difference.name)
    return worse


def attribute(builds: BuildPair, pairs: Collection[FunctionPair]) -> dict[tuple[int, str], Attribution]:
    """By the position of the RUN line and the function. The functions of one line share one run with dumps."""
    assert builds.old
    names: dict[int, list[str]] = defaultdict(list)
    for pair in pairs:
        if pair.name not in names[pair.position]:
            names[pair.position].append(pair.name)
    found = {}
    for position, functions in names.items():
        finder = PassFinder(builds.old, builds.new, position, builds.versions)
        for function, attribution in finder.attribute(functions).items():
            found[position, function] = attribution
    return found


def share_a_target(some: Collection[str], others: Collection[str]) -> bool:
    """What names no target is about all."""
    return not some or not others or not set(some).isdisjoint(others)
