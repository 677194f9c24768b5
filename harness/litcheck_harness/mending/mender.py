"""Mends the FileCheck checks of one file: align, wish, judge, share out, and then match the result again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from litcheck_harness.filecheck import Options
from litcheck_harness.mending.alignment import Aligned, align
from litcheck_harness.mending.checkers import FORBIDDEN, CheckerRules, LlvmRules, PythonRules
from litcheck_harness.mending.checks import HandChecks
from litcheck_harness.mending.guide import Guide
from litcheck_harness.mending.output import ToolOutput
from litcheck_harness.mending.point import obstacles_to
from litcheck_harness.mending.results import LineEdit, Obstacle, edited
from litcheck_harness.mending.sharing import Wisher, edits_for
from litcheck_harness.mending.wishes import Wishes, wishes_for


class CheckerRun(NamedTuple):
    """One FileCheck command, and what it was given."""

    options: Options
    output: bytes
    old_output: bytes | None = None
    """From the compiler before the change. The checks pass on it."""
    is_python: bool = False
    """Whether the command is the Python package `filecheck`."""

    @property
    def rules(self) -> CheckerRules:
        return PythonRules(self.options) if self.is_python else LlvmRules(self.options)


@dataclass
class Diagnosis:
    """Of one command whose checks fail."""

    run: CheckerRun
    output: ToolOutput
    failures: list[Obstacle]
    """As FileCheck has them."""
    stretches: list[tuple[Aligned, Wishes]] = field(default_factory=list)
    """Those in which something has to change."""
    obstacles: list[Obstacle] = field(default_factory=list)
    checks: HandChecks | None = None


@dataclass
class CheckMend:
    diagnoses: dict[int, Diagnosis]
    """By the position of the command."""
    edits: list[LineEdit]
    """Empty if there is an obstacle, or if all checks pass."""
    obstacles: list[Obstacle]


def mend_checks(lines: Sequence[bytes], runs: Sequence[CheckerRun]) -> CheckMend:
    """`runs` are all the commands that read these lines, whether they fail or not."""
    diagnosed = {run: diagnose(lines, run) for run in dict.fromkeys(runs)}
    diagnoses = {position: found for position, run in enumerate(runs) if (found := diagnosed[run])}
    obstacles = [obstacle for diagnosis in diagnoses.values() for obstacle in diagnosis.obstacles]
    if obstacles or not diagnoses:
        return CheckMend(diagnoses, [], list(dict.fromkeys(obstacles)))
    wishers = []
    for run, diagnosis in diagnosed.items():
        wishers.append(Wisher(run.options.prefixes, [wishes for _, wishes in diagnosis.stretches] if diagnosis else []))
    edits = edits_for(wishers)
    if isinstance(edits, Obstacle):
        return CheckMend(diagnoses, [], [edits])
    obstacles = list(dict.fromkeys(_failures_after(lines, edits, list(diagnosed))))
    return CheckMend(diagnoses, [] if obstacles else edits, obstacles)


def diagnose(lines: Sequence[bytes], run: CheckerRun, most: int | None = None) -> Diagnosis | None:
    """None if the checks pass. It stops after `most` labels with stale checks."""
    rules = run.rules
    failures = rules.failures(lines, run.output)
    if not failures:
        return None
    output = ToolOutput(run.output, run.options)
    diagnosis, checks = Diagnosis(run, output, failures), rules.read(lines)
    if isinstance(checks, Obstacle) or not run.output:
        diagnosis.obstacles = failures
        return diagnosis
    diagnosis.checks = checks
    # A -NOT that fires might fall silent if the checks around it moved, and that would be no mend.
    diagnosis.obstacles += [failure for failure in failures if failure.reason == FORBIDDEN]
    guide = None if run.old_output is None else Guide(checks, ToolOutput(run.old_output, run.options), output)
    for aligned in align(checks, output, guide):
        if aligned.is_intact:
            continue
        wishes = wishes_for(aligned, checks, output, rules, guide is not None)
        diagnosis.stretches.append((aligned, wishes))
        diagnosis.obstacles += [*obstacles_to(aligned, wishes, checks, output, guide is not None), *wishes.obstacles]
        if len(diagnosis.stretches) == most:
            break
    return diagnosis


def _failures_after(
    lines: Sequence[bytes], edits: Sequence[LineEdit], runs: Sequence[CheckerRun]
) -> Iterator[Obstacle]:
    """With the numbers that their lines have now."""
    new_lines = edited(lines, edits)
    for run in runs:
        for failure in run.rules.failures(new_lines, run.output):
            yield failure._replace(line=failure.line and _line_before(failure.line, edits))


def _line_before(line: int, edits: Sequence[LineEdit]) -> int:
    growth = 0
    for edit in edits:
        if line <= edit.start + growth:
            break
        if line <= edit.start + growth + len(edit.added):
            return edit.start + 1
        growth += len(edit.added) - edit.removed
    return line - growth
