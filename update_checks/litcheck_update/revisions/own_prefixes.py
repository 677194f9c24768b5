"""Gives RUN lines prefixes of their own, when those that they share no longer hold."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from litcheck_harness.problem import Problem
from litcheck_harness.targets.lines import assign_targets
from litcheck_update.generators.candidate import Candidate
from litcheck_update.generators.generator import CheckGenerator
from litcheck_update.generators.prefixes import runs_by_prefix
from litcheck_update.generators.task import Run
from litcheck_update.recordings.bench import Observation
from litcheck_update.recordings.state import observe
from litcheck_update.revisions.revision import Job, Revision
from litcheck_update.testfile.run_lines import as_prefix, free_prefix, set_prefixes

_LONGEST_TAG = 24


def with_own_prefixes(job: Job, revision: Revision, candidate: Candidate) -> Revision | Problem:
    state, stranded, targets = revision.state, candidate.without_usable_prefix(), job.declared
    for run in stranded:
        sides = [c for c in state.seen.checked if (c.run.line, c.run.prefixes) == (run.line, run.prefixes)]
        if len({side.branch for side in sides}) > 1 and len({side.run.output for side in sides}) > 1:
            return job.refusal("the two sides of its %if print different code; give each its own prefix", run.line)
    lines, notices = _give_own_prefixes(state.lines, stranded, candidate.generator, state.seen, targets)
    edited = observe(job.bench, lines)
    if isinstance(edited, Problem):
        return edited
    had, has = ([checked.run.prefixes for checked in side.seen.checked] for side in (state, edited))
    if had == has or not all(set(old) <= set(new) for old, new in zip(had, has, strict=False)):
        return job.refusal("this RUN line needs a prefix of its own, and cannot be given one", stranded[0].line)
    return replace(revision, state=edited).saying(notices)


def _give_own_prefixes(
    lines: Sequence[str],
    stranded: Sequence[Run],
    generator: CheckGenerator,
    seen: Observation,
    targets: Mapping[str, Sequence[str]],
) -> tuple[list[str], list[str]]:
    """The new lines, and a sentence on each change."""
    edited, notices = list(lines), []
    taken = seen.prefixes
    declared = dict(zip((line.line for line in seen.script.lines), assign_targets(seen.script, targets), strict=True))
    for group in _alike(stranded, generator):
        rivals = [run for run in generator.task.runs if run not in group and set(run.prefixes) & set(group[0].prefixes)]
        target = [name for name in declared[group[0].line].names if name in targets and len(group) == 1]
        base = group[0].prefixes[-1]
        wishes = [
            *map(as_prefix, target),
            *(f"{base}-{tag}" for tag in _tags(group, rivals)),
            f"{base}-L{group[0].line}",
        ]
        prefix = free_prefix(wishes, "\n".join(lines), taken)
        taken.add(prefix)
        for checked in seen.checked:
            if (run := checked.run) in group:
                set_prefixes(edited, checked.run_line, checked.ordinal, run.prefixes, [*run.prefixes, prefix])
                notices.append(
                    f"RUN at line {run.line} now differs from those it shares a prefix with; it gets {prefix}"
                )
    return edited, notices


def _alike(stranded: Sequence[Run], generator: CheckGenerator) -> Iterator[list[Run]]:
    """Runs that print the same functions can share their new prefix, unless they have tried that already."""
    groups: dict[object, list[Run]] = {}
    for run in stranded:
        groups.setdefault(tuple(generator.functions(run) or ()), []).append(run)
    tried = list(runs_by_prefix(generator.task.runs).values())
    for group in groups.values():
        yield from ([run] for run in group) if group in tried else [group]


def _tags(group: Sequence[Run], rivals: Sequence[Run]) -> Iterator[str]:
    """Names made of the flags that set the group apart."""
    common = [word for word in _flag_values(group[0]) if all(word in _flag_values(run) for run in group)]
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
