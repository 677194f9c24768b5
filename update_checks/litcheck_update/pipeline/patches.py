"""Makes a patch of the text that an update has reached, and narrows it to the functions that are accepted."""

from collections.abc import Collection
from dataclasses import replace

from litcheck_harness.causes.diff import common_lines
from litcheck_harness.targets.lines import assign_targets
from litcheck_update.generators.prefixes import demanded_prefixes
from litcheck_update.patch import CommandPrefixes, Patch
from litcheck_update.pipeline.job import UpdateJob
from litcheck_update.running.result import RunResult
from litcheck_update.testfile.trailer import with_trailer


def patch_between(job: UpdateJob, before: RunResult, after: RunResult) -> Patch:
    patch = Patch.of(job.runner.saved, after.lines, job.kind)
    if patch.is_empty:
        return patch
    defined = job.kind.defined_in(after.lines)
    printed = set(defined)
    for output in {command.run.output for command in after.commands}:
        printed.update(extent.name for extent in job.kind.find_functions(output, defined))
    return replace(patch, commands=_commands(job, before, after), printed=frozenset(printed))


def narrowed(job: UpdateJob, patch: Patch, after: RunResult, functions: Collection[str]) -> Patch:
    """The other functions keep their old checks."""
    lines = patch.only(functions)
    leader = job.kind.comment_leader(job.path, lines)
    unused = demanded_prefixes([command.run for command in after.commands], lines, leader)
    return replace(patch, content=patch.saved.render(with_trailer(lines, leader, unused)))


def _commands(job: UpdateJob, before: RunResult, after: RunResult) -> list[CommandPrefixes]:
    """A command is the same on both sides if its RUN line is, but for prefixes."""
    old, new = _targets_and_prefixes(job, before), _targets_and_prefixes(job, after)
    origins = {now: was for was, now in common_lines(list(before.by_key), list(after.by_key))}
    commands = []
    for at, (targets, prefixes) in enumerate(new):
        commands.append(CommandPrefixes(targets, old[origins[at]][1] if at in origins else (), prefixes))
    for at, (targets, prefixes) in enumerate(old):
        if at not in origins.values():
            commands.append(CommandPrefixes(targets, prefixes, ()))
    return commands


def _targets_and_prefixes(job: UpdateJob, result: RunResult) -> list[tuple[tuple[str, ...], tuple[str, ...]]]:
    assigned = assign_targets(result.script, job.declared)
    names = {line.line: targets.names for line, targets in zip(result.script.lines, assigned, strict=True)}
    return [(names[command.run.line], command.run.prefixes) for command in result.commands]
