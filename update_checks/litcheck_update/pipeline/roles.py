"""Decides which FileCheck commands of a test get generated checks. The others' checks are only verified."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from litcheck_harness.reading.checks import CheckLine, CheckReader
from litcheck_update.generators.generator import CheckGenerator
from litcheck_update.generators.layout import HAND_WRITTEN
from litcheck_update.generators.task import CannotGenerate, Run, Task
from litcheck_update.kinds.kind import Kind
from litcheck_update.kinds.registry import KINDS, kind_of
from litcheck_update.running.commands import CheckCommand
from litcheck_update.testfile.options import Settings, UpdateOptions

_PLACEHOLDER = "{{.*}}"
_MOST_UNASKED_TEXT_LINES = 300


def kind_for_new_test(commands: Sequence[CheckCommand], given: Settings) -> Kind | None:
    """That of the first output that has one. Plain text must be asked for, since it may be a mistake such as no -S."""
    runs = [command.run for command in commands if not command.call.negated]
    possible = [kind_of(run) for run in runs]
    possible += [kind for kind in KINDS.values() if any(kind.recognises(run.output) for run in runs)]
    # An analysis may print whole functions of IR, and then a flag that only one of the two kinds has decides.
    possible.sort(key=lambda kind: not given.keys() <= {flag.setting for flag in kind.flags})
    return next((kind for kind in possible if not kind.must_be_asked_for), None)


def commands_to_generate(kind: Kind, options: UpdateOptions, commands: Sequence[CheckCommand]) -> list[CheckCommand]:
    """Those that LLVM's script takes. If there are none, all whose output is of the kind."""
    commands = [command for command in commands if not command.is_of_resources]
    taken = [command for command in commands if kind.takes(command.run, options)]
    return taken or [command for command in commands if _fits(kind, command.run)]


def without_idle_runs(kind: Kind, task: Task, *, fills_all: bool) -> Task:
    """`fills_all` is for a later update with --fill-gaps."""
    forbidding = [run for run in task.runs if _only_forbids(run, task.source.lines)]
    if len(forbidding) < len(task.runs) and not fills_all:
        task = _with_runs(task, set(task.runs).difference(forbidding))
    return _with_runs(task, set(task.runs).difference(_idle_runs(kind, task)))


def with_sharing_runs(kind: Kind, task: Task) -> Task:
    """A run that LLVM's script passes over must still pass with the checks of a prefix that it shares."""
    options = task.source.options
    if not any(kind.takes(run, options) for run in task.runs):
        return task
    passed_over = [run for run in task.others if _fits(kind, run) and not kind.takes(run, options)]
    return _with_runs(task, [*task.runs, *(run for run in passed_over if task.prefixes.intersection(run.prefixes))])


def has_output_to_check(generator: CheckGenerator) -> bool:
    runs = generator.task.runs
    return any(generator.printed_by.values()) or any(map(generator.functions, runs)) or _has_globals(generator)


def _has_globals(generator: CheckGenerator) -> bool:
    """A generator finds them only as it inserts its checks."""
    with suppress(CannotGenerate):
        generator.insert_all()
    return any(map(generator.sections, generator.task.runs))


def _with_runs(task: Task, runs: Collection[Run]) -> Task:
    every = sorted([*task.runs, *task.others], key=lambda run: run.line)
    return replace(task, runs=[run for run in every if run in runs], others=[run for run in every if run not in runs])


def _idle_runs(kind: Kind, task: Task) -> list[Run]:
    """Those that generating would only cost their checks, or give checks of nothing."""
    generator, lines = kind.check_generator(task, kind.presets[0]), task.source.lines
    if not any(generator.printed_by.values()) and _has_globals(generator):
        return []
    idle = []
    busy = {prefix for run, names in generator.printed_by.items() if names for prefix in run.prefixes}
    for run, names in generator.printed_by.items():
        if names:
            continue
        before = checks_under(set(run.prefixes) - busy, lines)
        if _fits(kind, run) and any(check.suffix == "LABEL" for check in before):
            continue  # The tool has deleted every function, and their checks go with them.
        if _loses_checks(generator, run, busy):
            idle.append(run)
    return idle


def may_be_secondary(command: CheckCommand, lines: Sequence[str]) -> bool:
    """Whether a command whose output is of another kind than the test's may have its checks generated too."""
    if command.call.negated or command.is_of_resources:
        return False
    old = checks_under(command.run.prefixes, lines)
    if kind_of(command.run).must_be_asked_for:
        return not old and 0 < command.run.output.count("\n") <= _MOST_UNASKED_TEXT_LINES
    return not old or _look_generated(old)


def checks_under(prefixes: Collection[str], lines: Sequence[str]) -> list[CheckLine]:
    checks = map(CheckReader(prefixes).read, lines)
    return [check for check in checks if check and check.text != _PLACEHOLDER]


def _fits(kind: Kind, run: Run) -> bool:
    return not run.negated and (kind_of(run) is kind or (kind.shares_output and kind.recognises(run.output)))


def _only_forbids(run: Run, lines: Sequence[str]) -> bool:
    """LLVM's scripts take the `|` of a pattern for a pipe and skip the line, and tests rely on that."""
    has_bar = bool(run.flags.implicit_check_not) and any("|" in word for word in run.checker)
    return has_bar and not checks_under(run.prefixes, lines)


def _loses_checks(generator: CheckGenerator, run: Run, busy: set[str]) -> bool:
    """For a run that prints no function. `busy` has the prefixes of those that do."""
    own = set(run.prefixes) - busy
    before, after = checks_under(own, generator.task.source.lines), checks_under(own, generator.layout.lines)
    if len(after) < len(before):
        return True
    return generator.task.fill_gaps and not after and busy.isdisjoint(run.prefixes)


def _look_generated(checks: Sequence[CheckLine]) -> bool:
    """A label, then line after line."""
    suffixes = Counter(check.suffix for check in checks)
    if any(suffixes[suffix] for suffix in HAND_WRITTEN):
        return False
    return suffixes["LABEL"] > 0 and suffixes["NEXT"] > 0 and suffixes[""] <= 0.3 * len(checks)
