"""--remove-target: takes out a target's RUN lines, and the checks that no other line reads."""

from collections.abc import Collection, Iterator, Sequence

from litcheck_harness.problem import Problem
from litcheck_harness.reading.checks import CheckLine, CheckReader
from litcheck_harness.reading.note import find_note
from litcheck_harness.reading.resources import is_generated
from litcheck_harness.shell.checkers import prefixes_named_in
from litcheck_harness.suite.script import RunLine, Script
from litcheck_harness.targets.declared import Declared
from litcheck_harness.targets.lines import assign_targets
from litcheck_harness.targets.selection import lines_for, offer
from litcheck_update.kinds.llvm.names import SECTIONS
from litcheck_update.pipeline.job import Revision, UpdateJob
from litcheck_update.retargeting import blocks
from litcheck_update.retargeting.guard import Inapplicable
from litcheck_update.retargeting.resources import measures
from litcheck_update.testfile.flags import BadFlags
from litcheck_update.testfile.trailer import listed_prefix
from litcheck_update.validate.proposal import Permissions


def remove_targets(job: UpdateJob, lines: Sequence[str], script: Script, names: Sequence[str]) -> Revision | Problem:
    """The lines that go are not run, since the tools may no longer know their target."""
    found, gone = _lines_of(script, job.declared, names)
    if not gone:
        has = ", ".join(sorted(offer(script, job.declared, ()).targets)) or "none"
        return Inapplicable(f"no RUN line is for {' or '.join(names)}; its targets are: {has}", job.path)
    named, kept = ", ".join(found), [line for line in script.lines if line not in gone]
    if not any(line.prefixes for line in kept):
        return job.refusal(f"without {named}, no RUN line would check anything; delete the test instead")
    dead, every_prefix = _prefixes(gone) - _prefixes(kept), _prefixes(script.lines)
    dropped = blocks.lines_of(dead, lines, CheckReader(every_prefix, job.kind.comment_leader(script.source, lines)))
    rest = blocks.without(lines, {*dropped, *(at for line in gone for at in range(line.line - 1, line.last_line))})
    after = job.runner.run(rest)
    if isinstance(after, Problem):
        return job.refusal(f"without {named}, {after.message}")
    warnings = []
    if not after.passes:
        warnings.append("the checks of its other targets fail, as they did before; update it")
    if listed := "".join(f"\n    {line}" for line in _hand_written(job, lines, dead)):
        warnings.append(f"hand-written checks were removed:{listed}")
    notice = f"removed {named}"
    if dead:
        notice += f", and the checks of {', '.join(sorted(dead))}"
    return Revision(after, (notice,), tuple(warnings))


def removal_permissions(script: Script) -> Permissions:
    """An update cannot come first if the tools reject the target, so what failed before may go on failing."""
    return Permissions(removes_run_lines=True, removed_prefixes=_prefixes(script.lines), only_functions=())


def _lines_of(script: Script, declared: Declared, names: Sequence[str]) -> tuple[list[str], list[RunLine]]:
    """The names that have lines, and those lines."""
    assigned = assign_targets(script, declared)
    chosen = {
        name: {
            at for at, is_for_it in enumerate(lines_for(name, script, assigned, declared, by_flags=True)) if is_for_it
        }
        for name in names
    }
    doomed = set[int]().union(*chosen.values())
    for at, line in enumerate(script.lines):
        if any(measures(line, script.lines[other]) for other in doomed):
            doomed.add(at)
    # A line that only made the input of those goes with them.
    for at in reversed(range(len(script.lines))):
        readers = {reader for reader, own in enumerate(assigned) if at in own.sources}
        if readers and readers <= doomed and assigned[at].targets and not script.lines[at].prefixes:
            doomed.add(at)
    gone = [line for at, line in enumerate(script.lines) if at in doomed and line.line]
    return [name for name in names if chosen[name]], gone


def _hand_written(job: UpdateJob, lines: Sequence[str], prefixes: Collection[str]) -> Iterator[str]:
    """They are named, since someone may want them for another target."""
    note, reader, previous = find_note(lines), CheckReader(prefixes), dict[str, CheckLine]()
    try:
        options = job.kind.read(job.path, lines, {}).options if note else None
    except BadFlags:
        options = None
    for at, check, function in job.kind.checks_by_function(lines, reader, job.kind.defined_in(lines)):
        is_ours = options and (function in SECTIONS or job.kind.could_write(check, previous.get(check.prefix), options))
        if not (is_ours or is_generated(check) or listed_prefix(lines[at])):
            yield lines[at].strip()
        previous[check.prefix] = check


def _prefixes(lines: Sequence[RunLine]) -> set[str]:
    """Also those of a branch of `%if` that is not taken here, which may be FileCheck's default."""
    hidden = ["CHECK"] if any("%if" in line.written and "FileCheck" in line.written for line in lines) else []
    return {*hidden, *(prefix for line in lines for prefix in (*line.prefixes, *prefixes_named_in(line.written)))}
