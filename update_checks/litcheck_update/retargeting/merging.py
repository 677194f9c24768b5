"""--merge-prefixes: RUN lines that print a function alike get a prefix to share."""

from collections.abc import Iterator, Mapping

from litcheck_harness.problem import Problem
from litcheck_harness.targets.lines import assign_targets
from litcheck_harness.targets.target import Target
from litcheck_update.generators.generator import CheckGenerator
from litcheck_update.generators.prefixes import by_key, exact_cover, runs_by_prefix
from litcheck_update.generators.task import Function, Run
from litcheck_update.pipeline.job import Revision, UpdateJob
from litcheck_update.retargeting.shared_names import Sharer, shared_names
from litcheck_update.testfile.run_lines import free_prefix, set_prefixes

Group = tuple[Run, ...]


def merge_prefixes(job: UpdateJob, revision: Revision) -> Revision | Problem:
    current, notices = revision.result, []
    task = job.task(current)
    if isinstance(task, Problem):
        return task
    groups = dict.fromkeys(_groups_to_join(job.kind.check_generator(task)))
    sharing = {prefix: tuple(runs) for prefix, runs in runs_by_prefix(task.runs).items()}
    names = {run: _own_name(run, sharing) for run in task.runs}
    script = current.script
    targets = {
        line.line: own.targets[-1] if own.targets else Target()
        for line, own in zip(script.lines, assign_targets(script, job.declared), strict=True)
    }
    sharers = {run: Sharer(names[run], run.prefixes, targets[run.line]) for run in task.runs}
    lists = {run: list(run.prefixes) for run in task.runs}
    for group in groups:
        if group not in sharing.values():
            wishes = shared_names([sharers[run] for run in group], [sharers[r] for r in task.runs if r not in group])
            prefix = free_prefix(wishes, "\n".join(current.lines), {*sharing, *task.all_prefixes})
            sharing[prefix] = group
            notices.append(f"{', '.join(names[run] for run in group)} now share the prefix {prefix}")
            for run in group:
                lists[run].append(prefix)
    lines = list(current.lines)
    for checked in current.commands:
        if any(checked.run in group for group in groups):
            # The first prefix that holds is the one that gets the checks.
            widest_first = sorted(lists[checked.run], key=lambda prefix: -len(sharing[prefix]))
            set_prefixes(lines, checked.run_line, checked.ordinal, checked.run.prefixes, widest_first)
    edited = job.runner.run_after(current, lines)
    if isinstance(edited, Problem):
        return edited
    task = job.task(edited)
    if isinstance(task, Problem):
        return task
    for group in _groups_to_join(job.kind.check_generator(task)):
        message = "a substitution supplies this RUN line's prefixes, so a shared one cannot be put before them"
        return Problem(message, task.source.path, group[0].line)
    return revision.then(edited, notices)


def _groups_to_join(generator: CheckGenerator) -> Iterator[Group]:
    """The sets of runs that agree on a function, and do not yet check it with one block."""
    functions = {run: by_key(generator.functions(run) or ()) for run in generator.task.runs}
    for key in dict.fromkeys(key for keyed in functions.values() for key in keyed):
        texts = {run: keyed[key] for run, keyed in functions.items() if key in keyed}
        joined = {
            tuple(generator.sharing[prefix])
            for prefix, _, _ in exact_cover(texts, generator.sharing, generator.reconcile)
        }
        yield from (group for group in _agreeing(texts, generator) if len(group) > 1 and group not in joined)


def _agreeing(texts: Mapping[Run, Function], generator: CheckGenerator) -> list[Group]:
    groups: list[list[Run]] = []
    for run, text in texts.items():
        alike = (group for group in groups if texts[group[0]] == text or generator.reconcile(texts[group[0]], text))
        if (group := next(alike, None)) is None:
            groups.append([run])
        else:
            group.append(run)
    return [tuple(group) for group in groups]


def _own_name(run: Run, sharing: Mapping[str, Group]) -> str:
    return min(reversed(run.prefixes), key=lambda prefix: len(sharing[prefix]))
