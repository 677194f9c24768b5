"""Makes a test of an example: finds how its language writes a comment, and generates the checks."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from litcheck_harness.problem import Problem
from litcheck_harness.reading.note import note_position
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_update.generators.task import Run
from litcheck_update.kinds.registry import kind_of
from litcheck_update.running.runner import TestRunner
from litcheck_update.testfile.saved import SavedTest
from litcheck_update.update import Regenerated, Request, regenerate

_LEADERS = ("//", "#", ";", ";;", "--", "!", "%")


class FirstTest(NamedTuple):
    kind: str | None
    """Of its checks. None if the command printed nothing, so that only its exit status is checked."""


def write_first_test(
    test: SuiteTest, toolbox: Toolbox, example: SavedTest, command: str, leader: str | None
) -> FirstTest | Problem:
    """To be called in a worker. The test's file is empty so far."""
    runner = TestRunner(test, SavedTest(test.path, b""), toolbox)
    checked = f"{command} | FileCheck %s"
    found = _best_leader(runner, example, checked, [leader] if leader else _likeliest_first(example.lines))
    if isinstance(found, Problem):
        return _with_advice(found, command, example, leader)
    leader, run = found
    if not run.output.strip():
        if example.path:
            return Problem(f"`{command}` printed nothing to check; does it need `-o -`, or `2>&1`?")
        Path(test.path).write_bytes(example.render(_with_run_line(example, leader, command)))
        return FirstTest(None)
    Path(test.path).write_bytes(example.render(_with_run_line(example, leader, checked)))
    kind = kind_of(run).name
    result = regenerate(test, test.path, toolbox, Request(kind=kind), named=True)
    if isinstance(result, Problem):
        return Problem(f"no checks could be written for `{command}`: {result.message}")
    if not isinstance(result, Regenerated) or not result.patch:
        return Problem(f"no checks could be written for `{command}`")
    return result.patch.write() or FirstTest(kind)


def _likeliest_first(lines: Sequence[str]) -> list[str]:
    first_words = {line.split()[0] for line in lines if line.strip()}
    return sorted(_LEADERS, key=lambda leader: leader not in first_words)


def _best_leader(
    runner: TestRunner, example: SavedTest, command: str, leaders: Sequence[str]
) -> tuple[str, Run] | Problem:
    """The one with which the command succeeds and prints least. A lenient compiler makes code of a false comment."""
    working = []
    problems = []
    for leader in leaders:
        result = runner.run(_with_run_line(example, leader, command))
        if isinstance(result, Problem):
            problems.append(result)
        elif result.commands:
            working.append((leader, result.commands[-1].run))
    if working:
        return min(working, key=lambda found: found[1].output.count("\n"))
    return problems[0] if problems else Problem("the command's output does not reach FileCheck")


def _with_run_line(example: SavedTest, leader: str, command: str) -> list[str]:
    lines = list(example.lines)
    at = note_position(lines)
    lines[at:at] = [f"{leader} RUN: {command}", *([""] if lines else [])]
    return lines


def _with_advice(problem: Problem, command: str, example: SavedTest, leader: str | None) -> Problem:
    advice = "The command starts in the suite's folder."
    if not example.path:
        advice += " Its input was empty: give one with --example."
    elif not leader:
        advice += f" If the language has none of the comments {' '.join(_LEADERS)}, give its own with --comment."
    return Problem(f"RUN: {command}\n    {problem.message}\n{advice}")
