"""The one way from a candidate to a new text: hand-written checks stay, code gets its old bytes, all is verified."""

import os
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from litcheck_harness.causes.diff import common_lines
from litcheck_harness.problem import Problem
from litcheck_harness.reading.checks import CheckReader
from litcheck_harness.shell.checkers import is_checker
from litcheck_update.edits.code import Text, changed_code, with_old_code
from litcheck_update.generators.candidate import Candidate
from litcheck_update.generators.text import HEXADECIMAL
from litcheck_update.keeping.keeper import Clash, Kept, keep
from litcheck_update.recordings.bench import Checked
from litcheck_update.recordings.state import State, observe
from litcheck_update.recordings.verification import Failure, failures
from litcheck_update.revisions.revision import Job, Revision
from litcheck_update.testfile.saved import SavedTest

_MOST_REDRAFTS = 3
_UNDEFINED = re.compile(r"undefined variable: (\S+)")


@dataclass(frozen=True)
class Trial:
    state: State
    failures: Sequence[Failure]
    warnings: Sequence[str] = ()
    dropped: Sequence[str] = ()


def try_candidate(job: Job, revision: Revision, candidate: Candidate) -> Trial | Problem:
    """New lines move the places that output quotes. Checks are then generated again, for the new output."""
    dropped: list[str] = []
    redrafts = 0
    while True:
        before = revision.state
        kept = _with_the_old(job, before, candidate)
        if isinstance(kept, Problem):
            return kept
        dropped += kept.dropped
        trial = _try_text(job, before, kept.lines, candidate)
        if isinstance(trial, Problem):
            return trial
        failing = {trial.state.place(failure.checked): failure.checked for failure in trial.failures}
        ours = [(before.commands[at], now) for at, now in failing.items() if at in before.commands]
        moved = any(was.run in candidate.task.runs and _printed(was) != _printed(now) for was, now in ours)
        redrafts += moved
        if not moved or redrafts == _MOST_REDRAFTS:
            may_be_unsteady = moved or (redrafts > 0 and not trial.failures)
            return (_unsteadiness(job, trial) if may_be_unsteady else None) or replace(trial, dropped=dropped)
        revision = replace(revision, state=trial.state)
        if isinstance(task := job.task(revision), Problem):
            return task
        candidate = candidate.again(task)


def _unsteadiness(job: Job, trial: Trial) -> Problem | None:
    """The output changed with the text. If it also changes without, as with a time or an inode, no checks hold."""
    again = observe(job.bench, trial.state.lines)
    if isinstance(again, Problem):
        return again
    for place, checked in trial.state.commands.items():
        was, now = (_printed(side).splitlines() for side in (checked, again.commands.get(place, checked)))
        if line := next((old for old, new in zip(was, now, strict=False) if old != new), None):
            message = "the output differs from run to run, or copy to copy; hide that with --replace-value-regex or sed"
            return job.refusal(f"{message}:\n    {line.strip()[:200]}", _as_saved(checked, job.bench.saved))
    return None


def verify(job: Job, state: State, commands: Sequence[Checked], excused: Collection[int]) -> Trial | Problem:
    """The checks on the `excused` lines, from 0, may fail, unless by a variable that the text no longer defines."""
    content = job.bench.saved.render(state.lines)
    found = failures(content, commands)
    failed, warnings = [], []
    for failure in found:
        undefined = _UNDEFINED.search(failure.reason)
        is_orphan = undefined and f"{undefined[1]}:".encode() not in content
        if failure.line and failure.line - 1 in excused and not is_orphan:
            warnings.append(f"this check of another function fails: {state.lines[failure.line - 1].strip()}")
        else:
            failed.append(failure)
    if not found and any(checked.run.has_foreign_checker for checked in state.seen.checked):
        judged = job.bench.observe(content, judged=True)
        if isinstance(judged, Problem):
            return Problem(f"with the new checks, {judged.message}", judged.path)
    return Trial(state, failed, warnings)


def observed(job: Job, before: State, lines: Sequence[str]) -> State | Problem:
    """The test is run again with its new text, unless that cannot change what any command does."""
    script, kind = before.seen.script, job.kind
    programs = {
        os.path.basename(command.words[0]) for line in script.lines for command in line.commands if command.words
    }
    is_inert = (
        all(
            is_checker(program) or re.sub(r"-\d+\Z", "", program) in kind.tools_that_ignore_comments
            for program in programs
        )
        and all(kind.recognises(checked.run.output) and not checked.call.negated for checked in before.seen.checked)
        and kind.comment_leader(job.bench.saved.path, lines) in kind.ignored_leaders
        and all(
            lines[line.line - 1 : line.last_line] == before.lines[line.line - 1 : line.last_line]
            for line in script.lines
        )
    )
    return State(lines, before.seen) if is_inert or lines == before.lines else observe(job.bench, lines)


def explain(job: Job, failure: Failure, state: State) -> Problem:
    saved, run_line = job.bench.saved, _as_saved(failure.checked, job.bench.saved)
    if not failure.line:
        return Problem(failure.reason, saved.path, run_line)
    check = state.lines[failure.line - 1].strip()
    cause = f"for RUN at line {run_line}, {failure.reason}"
    if _UNDEFINED.search(failure.reason) and (function := job.given.get("function")):
        return Problem(f"{cause}: the other functions' checks depend on {function}'s; update them all", saved.path)
    if number := _number_in(saved, state.lines, failure.line - 1):
        return Problem(f"{cause}; mend or remove this check:\n    {check}", saved.path, number)
    flags = failure.checked.run.flags
    strict = ["--match-full-lines"] * flags.match_full_lines + ["--strict-whitespace"] * flags.strict_whitespace
    under = f" under {' and '.join(strict)}" if strict else ""
    return Problem(f"no sound checks were found{under}: {cause}:\n    {check}", saved.path)


def _with_the_old(job: Job, before: State, candidate: Candidate) -> Kept | Problem:
    if candidate.lines == before.lines:
        return Kept(before.lines)
    source, prefixes, saved = candidate.task.source, candidate.task.all_prefixes, job.bench.saved
    old, new = (Text(lines, prefixes, source.leader) for lines in (before.lines, candidate.without_trailer))
    kept = keep(candidate, old, new, before.seen.checked, is_generated=job.has_generated(before), force=job.force)
    if isinstance(kept, Clash):
        cause = f"for RUN at line {_as_saved(kept.command, saved)}, {kept.reason}"
        advice = "mend or remove this check, or let --force-update drop it"
        message = f"{cause}; {advice}:\n    {before.lines[kept.line].strip()}"
        return job.refusal(message, _number_in(saved, before.lines, kept.line))
    if job.kind.rearranges(source):
        return kept
    result = Text(kept.lines, prefixes, source.leader)
    if line := changed_code(old, result):
        return job.refusal(f"no checks were found that leave the rest of the test as it is, near:\n    {line}")
    return replace(kept, lines=with_old_code(source.path, old, result))


def _try_text(job: Job, before: State, lines: Sequence[str], candidate: Candidate) -> Trial | Problem:
    state = observed(job, before, lines)
    if isinstance(state, Problem):
        return state
    task, printed = candidate.task, candidate.generator.printed_names
    generated = {place for place, checked in before.commands.items() if checked.run in task.runs}
    commands = [
        checked
        for place, checked in state.commands.items()
        if place in generated or (job.beside is None and not checked.run.has_foreign_checker)
    ]
    excused = set()
    if function := task.source.options.function:
        written = {candidate.without_trailer[at] for at in candidate.inserted}
        for at, _, name in job.kind.checks_by_function(
            lines, CheckReader(task.all_prefixes, task.source.leader), printed
        ):
            if not job.kind.is_about(name, function) and (name in printed or lines[at] not in written):
                excused.add(at)
    return verify(job, state, commands, excused)


def _printed(checked: Checked) -> str:
    output = checked.run.output.replace(os.path.dirname(checked.run.test_path), "")
    return HEXADECIMAL.sub(lambda n: "" if n[0] in checked.run.addresses else n[0], output)


def _number_in(saved: SavedTest, lines: Sequence[str], at: int) -> int | None:
    """The line of the saved test that has become this one."""
    old = [line.strip() for line in saved.lines]
    same = next((was + 1 for was, now in common_lines(old, [line.strip() for line in lines]) if now == at), None)
    return same or next((number for number, line in enumerate(old, 1) if line == lines[at].strip()), None)


def _as_saved(checked: Checked, saved: SavedTest) -> int:
    """The RUN line may have moved since the user saved the test."""
    start = checked.run_line.written.split("  ")[0]
    numbers = [number for number, line in enumerate(saved.lines, 1) if "RUN:" in line and start in line]
    return min(numbers, key=lambda number: abs(number - checked.run.line), default=checked.run.line)
