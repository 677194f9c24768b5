"""Gives RUN lines prefixes of their own, when those that they share no longer hold."""

from collections.abc import Iterator, Sequence

from litcheck_harness.problem import Problem
from litcheck_harness.targets.declared import Declared
from litcheck_harness.targets.lines import assign_targets
from litcheck_update.generators.candidate import Candidate
from litcheck_update.generators.generator import CheckGenerator
from litcheck_update.generators.prefixes import runs_by_prefix
from litcheck_update.generators.task import Run
from litcheck_update.pipeline.job import Revision, UpdateJob
from litcheck_update.running.result import RunResult
from litcheck_update.testfile.run_lines import as_prefix, free_prefix, set_prefixes

_LONGEST_TAG = 24


def with_own_prefixes(job: UpdateJob, revision: Revision, candidate: Candidate) -> Revision | Problem:
    """Only RUN lines change. The next iteration writes the checks of the new prefixes."""
    before, runs = revision.result, candidate.without_usable_prefix()
    for run in runs:
        sides = [each for each in before.commands if (each.run.line, each.run.prefixes) == (run.line, run.prefixes)]
        if len({side.branch for side in sides}) > 1 and len({side.run.output for side in sides}) > 1:
            return job.refusal("the two sides of its %if print different code; give each its own prefix", run.line)
    lines, notices = _add_prefixes(before, runs, candidate.generator, job.declared)
    after = job.runner.run_after(before, lines)
    if isinstance(after, Problem):
        return after
    had, has = ([command.run.prefixes for command in side.commands] for side in (before, after))
    if had == has or not all(set(old) <= set(new) for old, new in zip(had, has, strict=False)):
        return job.refusal("this RUN line needs a prefix of its own, and cannot be given one", runs[0].line)
    return revision.then(after, notices)


def _add_prefixes(
    result: RunResult, runs: Sequence[Run], generator: CheckGenerator, declared: Declared
) -> tuple[list[str], list[str]]:
    """The new lines, and a sentence on each change."""
    lines, notices, taken = list(result.lines), [], result.prefixes
    numbers = [line.line for line in result.script.lines]
    targets = dict(zip(numbers, assign_targets(result.script, declared), strict=True))
    for group in _alike(runs, generator):
        first, base = group[0], group[0].prefixes[-1]
        rivals = [run for run in generator.task.runs if run not in group and set(run.prefixes) & set(first.prefixes)]
        wishes = [as_prefix(name) for name in targets[first.line].names if name in declared and len(group) == 1]
        wishes += [f"{base}-{tag}" for tag in _tags(group, rivals, base)]
        wishes.append(f"{base}-L{first.line}")
        prefix = free_prefix(wishes, "\n".join(result.lines), taken)
        taken.add(prefix)
        for command in result.commands:
            run = command.run
            if run in group:
                set_prefixes(lines, command.run_line, command.ordinal, run.prefixes, [*run.prefixes, prefix])
                notices.append(
                    f"RUN at line {run.line} now differs from those it shares a prefix with; it gets {prefix}"
                )
    return lines, notices


def _alike(runs: Sequence[Run], generator: CheckGenerator) -> Iterator[list[Run]]:
    """Runs that print the same functions can share their new prefix, unless they have tried that already."""
    groups: dict[object, list[Run]] = {}
    for run in runs:
        groups.setdefault(tuple(generator.functions(run) or ()), []).append(run)
    tried = list(runs_by_prefix(generator.task.runs).values())
    for group in groups.values():
        if group in tried:
            yield from ([run] for run in group)
        else:
            yield group


def _tags(group: Sequence[Run], rivals: Sequence[Run], base: str) -> Iterator[str]:
    """Names made of the flags that set the group apart, and that the prefix `base` does not spell already."""
    common = [word for word in _flag_values(group[0]) if all(word in _flag_values(run) for run in group)]
    common = [word for word in common if f"-{as_prefix(word)}-" not in f"-{base}-"]
    telling = [word for word in common if any(word not in _flag_values(run) for run in rivals)]
    unique = [word for word in telling if all(word not in _flag_values(run) for run in rivals)]
    for words in (unique[:1], telling[:2], telling[:3]):
        if 0 < len(tag := as_prefix("-".join(words))) <= _LONGEST_TAG:
            yield tag


def _flag_values(run: Run) -> list[str]:
    values = []
    for word in run.tool[1:]:
        flag, _, value = word.lstrip("-").partition("=")
        if flag in ("mtriple", "triple"):
            values += value.split("-")
        elif flag in ("mattr", "passes", "mcpu", "march", "p"):
            values += [f"no{item}" if item.startswith("-") else item for item in value.split(",")]
        elif word.startswith("-"):
            values.append(word)
    return values
