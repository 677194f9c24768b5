"""Chooses the RUN lines of which a new target gets copies."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass

from litcheck_harness.suite.script import RunLine, Script
from litcheck_harness.targets.declared import Compilation
from litcheck_harness.targets.lines import LineTargets, assign_targets
from litcheck_update.retargeting.families import rank
from litcheck_update.retargeting.wanted import AMDGCN, Axis, Wanted


@dataclass(frozen=True, eq=False)
class TargetLine:
    """A RUN line that is for one target."""

    line: RunLine
    command: Compilation
    """The one that says most of the target. It may be that of a line before, which made this one's input."""
    sources: tuple[RunLine, ...]


@dataclass(frozen=True)
class Model:
    axis: Axis
    lines: Sequence[TargetLine]
    """They are all at one place on the axis."""
    others: Sequence[TargetLine]

    @property
    def command(self) -> Compilation:
        return self.lines[-1].command


def target_lines(script: Script, assigned: Sequence[LineTargets]) -> Iterator[TargetLine]:
    for line, own in zip(script.lines, assigned, strict=True):
        if own.commands and len(own.targets) <= 1:
            deciding = [command for command in own.commands if command.target in own.targets] or own.commands
            yield TargetLine(line, deciding[-1], tuple(script.lines[source] for source in sorted(own.sources)))


def models(script: Script, wanted: Wanted, usable: Sequence[RunLine]) -> list[Model]:
    """The likeliest first. There are several only where the name does not tell its architecture."""
    everyone = list(target_lines(script, assign_targets(script, wanted.declared)))
    lines = [line for line in everyone if line.line in usable and all(source in usable for source in line.sources)]
    axis = wanted.axis([line.command for line in lines])
    own = [line for line in lines if line.command.target.architecture == wanted.architecture]
    if own or (wanted.architecture and not wanted.stated.target.triple):
        choices = [own or [line for line in lines if not line.command.target.architecture and line.command.target.cpu]]
    elif axis is Axis.PROCESSOR and not wanted.architecture:
        architectures = dict.fromkeys(line.command.target.architecture for line in reversed(lines))
        choices = [[line for line in lines if line.command.target.architecture == name] for name in architectures]
    elif wanted.architecture:
        # A test is seldom good for another architecture, unless the suite declares both.
        choices = [[line for line in lines if wanted.names_of(line.command) or _is_akin(line, wanted)]]
    else:
        choices = [lines]
    chosen = (_at_one_place(choice, wanted, axis) for choice in choices if choice)
    return [Model(axis, group, [line for line in everyone if line not in group]) for group in chosen]


def _is_akin(line: TargetLine, wanted: Wanted) -> bool:
    """As riscv32 is to riscv64."""
    return wanted.name not in wanted.declared or line.command.target.architecture[:4] == wanted.architecture[:4]


def _at_one_place(lines: Sequence[TargetLine], wanted: Wanted, axis: Axis) -> list[TargetLine]:
    groups: dict[Hashable, list[TargetLine]] = {}
    for line in reversed(lines):
        groups.setdefault(wanted.place(line.command, axis), []).insert(0, line)
    last_first = [group for group in groups.values() if any(line.line.prefixes for line in group)] or [*groups.values()]
    if axis is not Axis.PROCESSOR or wanted.architecture != AMDGCN:
        return last_first[0]
    # The nearest older GPU, since a newer one's features and flags may mean nothing to this one.
    by_age = sorted(last_first, key=lambda group: rank(group[0].command.target.cpu))
    older = [group for group in by_age if rank(group[0].command.target.cpu) <= rank(wanted.stated.target.cpu)]
    return older[-1] if older else by_age[0]
