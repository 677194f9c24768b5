"""Checks of a second kind in one test, as of assembly beside IR. The NOTE line names only the first."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from litcheck_update.generators.candidate import gap_warning
from litcheck_update.generators.generator import covers
from litcheck_update.generators.task import Task
from litcheck_update.kinds.kind import Kind
from litcheck_update.kinds.registry import kind_of
from litcheck_update.pipeline import roles
from litcheck_update.pipeline.job import UpdateJob
from litcheck_update.running.commands import CheckCommand
from litcheck_update.running.result import RunResult
from litcheck_update.testfile.flags import FUNCTION


def secondary_commands(result: RunResult, task: Task) -> list[CheckCommand]:
    """`task` is that of the first kind."""
    others = [command for command in result.commands if task.prefixes.isdisjoint(command.run.prefixes)]
    return [command for command in others if roles.may_be_secondary(command, result.lines)]


def secondary_jobs(job: UpdateJob, task: Task, result: RunResult, original: RunResult) -> Iterator[UpdateJob]:
    """One for each kind whose checks fail, or lack a function that has only now got checks of the first kind."""
    by_kind: defaultdict[Kind, list[CheckCommand]] = defaultdict(list)
    for command in secondary_commands(result, task):
        by_kind[kind_of(command.run)].append(command)
    options = task.source.options
    for kind, commands in by_kind.items():
        if options.function and FUNCTION not in kind.flags:
            continue
        lacking = {name for command in commands for name in _unchecked_functions(command, task, result)}
        if lacking and not job.fill_gaps:
            generator = job.kind.check_generator(task)
            lacking &= set().union(*generator.coverage(result.lines).values())
            lacking -= set().union(*generator.coverage(original.lines).values())
        if lacking or any(map(result.failures, commands)):
            given: dict[str, object] = {"version": options.version} if kind.script else {}
            if options.function:
                given[FUNCTION.setting] = options.function
            yield replace(job, kind=kind, given=given, secondary=result.keys_of(commands), first_kind=job.kind)


def secondary_gap_warnings(task: Task, result: RunResult) -> Iterator[str]:
    for command in secondary_commands(result, task):
        if names := _unchecked_functions(command, task, result):
            yield gap_warning(command.run, names)


def _unchecked_functions(command: CheckCommand, task: Task, result: RunResult) -> list[str]:
    kind = kind_of(command.run)
    if not kind.script or task.source.options.function or not roles.checks_under(command.run.prefixes, result.lines):
        return []
    generator = kind.check_generator(replace(task, kind=kind, runs=[command.run]), kind.presets[0])
    covered = generator.coverage(result.lines)
    printed = [name for name in generator.printed_by[command.run] if name in generator.fillable]
    return [name for name in printed if not covers(covered, command.run, name)]
