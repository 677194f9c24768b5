"""Turns a patch into one that can be written, or says why not. Nothing else in litcheck writes a test."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from litcheck_harness.causes.diff import common_lines
from litcheck_harness.problem import Problem
from litcheck_update.patch import Patch
from litcheck_update.running.commands import CheckCommand
from litcheck_update.running.result import RunResult
from litcheck_update.running.runner import TestRunner
from litcheck_update.testfile.conflicts import sides_of
from litcheck_update.testfile.saved import SavedTest
from litcheck_update.validate import rules
from litcheck_update.validate.proposal import Permissions, Proposal, Violation

__all__ = ["Permissions", "ValidPatch", "first_problem", "saved_line_of", "validate", "validate_repairs"]

_DIRECTIVE_OR_COMMENT = re.compile(r"//|/\*|[;#]|[^\s:]+ ?:|^\W*[A-Z]")


@dataclass(frozen=True)
class ValidPatch:
    """Made only in this module."""

    patch: Patch
    warnings: Sequence[str] = ()

    def write(self) -> Problem | None:
        return self.patch.saved.replace(self.patch.content)


def violations(proposal: Proposal) -> Iterator[Violation]:
    """Of the first four rules. A text that stays as it is can only break the second."""
    if proposal.after.lines == proposal.before.lines:
        yield from rules.run_lines_pass(proposal)
        return
    yield from rules.code_is_unchanged(proposal)
    yield from rules.run_lines_pass(proposal)
    yield from rules.functions_stay_checked(proposal)
    yield from rules.lost_checks_are_accounted_for(proposal)


def first_problem(proposal: Proposal, saved: SavedTest) -> Problem | None:
    """For a step on the way to a patch. Only `validate` lets a text be written."""
    for violation in violations(proposal):
        if not violation.is_allowed:
            return explain(violation, proposal, saved)
    return None


def validate(
    runner: TestRunner,
    patch: Patch,
    permissions: Permissions,
    *,
    before: RunResult | None = None,
    after: RunResult | None = None,
) -> ValidPatch | Problem:
    """`before` and `after` spare a run of the saved text and of the new one, if they are of those texts.

    A patch that settles a merge conflict must be valid for each of its sides.
    """
    saved = patch.saved
    sides = sides_of(saved.lines) if len(sides_of(patch.lines)) == 1 else [saved.lines]
    failing, dropped = [], []
    for old_lines in sides:
        results = _run_both(runner, old_lines, patch.lines, before, after)
        if isinstance(results, Problem):
            return results
        proposal = Proposal(saved.path, patch.kind, *results, permissions)
        for violation in violations(proposal):
            if not violation.is_allowed:
                if old_lines is not sides[0] and violation.old_line is not None:
                    message = "the other side of a merge conflict has a check that would be lost; resolve it first"
                    violation = violation._replace(message=message, command=None)
                return explain(violation, proposal, saved)
            if violation.new_line is None:
                dropped.append((violation.old_line, violation.check))
            else:
                failing.append(f"this check of another function fails: {violation.check}")
    # PyPI's filecheck has verdicts of its own, so it is asked too.
    if not failing and any(command.run.has_foreign_checker for command in proposal.after.commands):
        problem = runner.failure(patch.lines)
        if problem:
            return Problem(f"with the new checks, {problem.message}", saved.path)
    warnings = list(dict.fromkeys(failing))
    if dropped:
        listed = "".join(f"\n    {check}" for _, check in sorted(set(dropped)))
        warnings.append(f"hand-written checks were removed:{listed}")
    return ValidPatch(patch, warnings)


def validate_repairs(saved: SavedTest, content: bytes, repaired: Collection[int]) -> ValidPatch | Problem:
    """For `lint --fix`, which revives directives that may then fail. Only the comments on those lines may change."""
    patch = Patch(saved, content)
    if len(patch.lines) != len(saved.lines):
        return Problem("a repair would add or remove lines", saved.path)
    for number, (old, new) in enumerate(zip(saved.lines, patch.lines, strict=True), 1):
        if old == new:
            continue
        comment = _DIRECTIVE_OR_COMMENT.search(new)
        if number not in repaired or not comment or not old.startswith(new[: comment.start()]):
            return Problem("a repair would change the test's code", saved.path, number)
    return ValidPatch(patch)


def _run_both(
    runner: TestRunner,
    old_lines: Sequence[str],
    new_lines: Sequence[str],
    before: RunResult | None,
    after: RunResult | None,
) -> tuple[RunResult, RunResult] | Problem:
    old = before if before and before.lines == old_lines else runner.run(old_lines)
    if after and after.lines == new_lines:
        new: RunResult | Problem = after
    elif isinstance(old, Problem):
        new = runner.run(new_lines)
    else:
        new = runner.run_after(old, new_lines)
    if isinstance(new, Problem):
        return replace(new, line=None)
    if isinstance(old, Problem):
        # A tool rejects the old text, as under -verify. Its checks are then judged on the new output.
        old = replace(new, lines=old_lines)
    return old, new


def explain(violation: Violation, proposal: Proposal, saved: SavedTest) -> Problem:
    """The refusal, at a line of the test as the user saved it."""
    message, number = violation.message, None
    if violation.old_line is not None:
        number = _number_in(saved, proposal.before.lines, violation.old_line)
    elif violation.new_line is not None:
        number = _number_in(saved, proposal.after.lines, violation.new_line)
    if violation.command:
        run_line = saved_line_of(violation.command, saved)
        if not violation.check:
            return Problem(message, saved.path, run_line)
        message = f"for RUN at line {run_line}, {message}"
        if violation.new_line is not None and number:
            message += "; mend or remove this check"
            if not proposal.permissions.is_mend and not proposal.permissions.force:
                message += ", or let --force-update drop it"
        elif violation.new_line is not None:
            message = f"no sound checks were found{_under_strict_flags(violation.command)}: {message}"
    if violation.check:
        message += f":\n    {violation.check}"
    return Problem(message, saved.path, number)


def saved_line_of(command: CheckCommand, saved: SavedTest) -> int:
    """The RUN line may have moved since the user saved the test."""
    start = command.run_line.written.split("  ")[0]
    numbers = [number for number, line in enumerate(saved.lines, 1) if "RUN:" in line and start in line]
    return min(numbers, key=lambda number: abs(number - command.run.line), default=command.run.line)


def _under_strict_flags(command: CheckCommand) -> str:
    flags = []
    if command.run.flags.match_full_lines:
        flags.append("--match-full-lines")
    if command.run.flags.strict_whitespace:
        flags.append("--strict-whitespace")
    return f" under {' and '.join(flags)}" if flags else ""


def _number_in(saved: SavedTest, lines: Sequence[str], at: int) -> int | None:
    """The line of the saved test that has become this one."""
    old, new = [line.strip() for line in saved.lines], [line.strip() for line in lines]
    for was, now in common_lines(old, new):
        if now == at:
            return was + 1
    return old.index(new[at]) + 1 if new[at] in old else None
