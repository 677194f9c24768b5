"""Regenerates one test, up to the point of writing it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from litcheck_harness.execution.transcript import Transcript
from litcheck_harness.problem import Problem
from litcheck_harness.reading import note
from litcheck_harness.suite.script import NotRunnable, read_script
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_update.edits.edit import Edit
from litcheck_update.kinds.kind import Kind
from litcheck_update.kinds.registry import KINDS, kind_named_in
from litcheck_update.recordings.bench import Bench, BenchTools, Observation
from litcheck_update.recordings.state import State
from litcheck_update.recordings.verification import failures
from litcheck_update.retargeting.guard import Inapplicable
from litcheck_update.retargeting.merging import merge_prefixes
from litcheck_update.retargeting.removing import remove_targets
from litcheck_update.retargeting.steps import Retargeting, Step, refresh_resources, retarget
from litcheck_update.revisions import roles
from litcheck_update.revisions.outcome import edit_between, narrowed
from litcheck_update.revisions.revision import Job, Revision
from litcheck_update.revisions.rounds import settle
from litcheck_update.testfile.flags import FUNCTION
from litcheck_update.testfile.options import Settings
from litcheck_update.testfile.saved import SavedTest, read_test

_NOT_FOR_IT = "for other targets"


@dataclass(frozen=True)
class Request:
    given: Settings = field(default_factory=dict)
    kind: str | None = None
    take_over: bool = False
    """Whether a test of another generator may be regenerated, and a hand-written check dropped."""
    fill_gaps: bool = False
    merge_prefixes: bool = False
    retargeting: Retargeting = field(default_factory=Retargeting)
    judge_old_checks: bool = False
    accepts: Callable[[Edit], Collection[str]] | None = None
    """Given the whole edit, names the functions whose changes are wanted."""

    @property
    def only_retargets(self) -> bool:
        """Then the checks that the test has stay as they are."""
        others = self.given or self.kind or self.take_over or self.fill_gaps or self.merge_prefixes
        return bool(self.retargeting) and not others


@dataclass(frozen=True)
class Regenerated:
    edit: Edit | None
    """None if the test is up to date."""
    notices: Sequence[str] = ()
    warnings: Sequence[str] = ()
    old_checks_fail: bool | None = None
    """None unless asked for."""


@dataclass(frozen=True)
class Skipped:
    group: str
    """What the summary counts it as."""
    reason: str = ""


def regenerate(
    test: SuiteTest, path: str, toolbox: Toolbox, request: Request, *, named: bool, ran: Transcript | None = None
) -> Regenerated | Skipped | Problem:
    """To be called in a worker. A test that was not `named`, but found in a folder, must be a generated one."""
    saved = read_test(path)
    if isinstance(saved, Problem):
        return saved
    bench = Bench(test, saved, toolbox, ran)
    if skipped := _reason_to_skip(test, saved, request, named):
        return (request.judge_old_checks and _failure_of_skipped(bench, skipped)) or skipped
    if request.only_retargets and request.retargeting.only_removes:
        return _without_targets(bench, request.retargeting.remove)
    seen = bench.observe(saved.content)
    if isinstance(seen, Problem):
        return seen
    job, before = _job(bench, seen, request), State(saved.lines, seen)
    if isinstance(job, Problem):
        return job
    function = request.given.get("function")
    if function and function not in job.kind.defined_in(saved.lines):
        return Problem(f"there is no function {function}", path) if named else Skipped("without that function")
    if function and FUNCTION not in job.kind.flags:
        # Its writers know only whole tests, so the edit is narrowed afterwards.
        job = replace(job, given={name: value for name, value in job.given.items() if name != FUNCTION.setting})
        request = replace(request, accepts=partial(_changes_of, function, job.kind))
    revision = _revise(job, before, request)
    if isinstance(revision, Inapplicable):
        return Skipped(_NOT_FOR_IT, revision.message)
    return revision if isinstance(revision, Problem) else _conclude(job, before, revision, request)


def _changes_of(function: str, kind: Kind, edit: Edit) -> list[str]:
    return [change.function for change in edit.changes if kind.is_about(change.function, function)]


def _without_targets(bench: Bench, names: Sequence[str]) -> Regenerated | Skipped | Problem:
    """The test is not run as it is, since the tools may no longer know those targets."""
    saved, script = bench.saved, read_script(bench.test, whatever_features=True)
    if isinstance(script, NotRunnable):
        return Problem(script.reason.removeprefix(f"{bench.test.path}: "), saved.path)
    job = Job(bench, kind_named_in(note.find_note(saved.lines)) or KINDS["text"], {})
    revision = remove_targets(job, saved.lines, script, names)
    if isinstance(revision, Problem):
        return Skipped(_NOT_FOR_IT, revision.message) if isinstance(revision, Inapplicable) else revision
    edit = Edit(saved, saved.render(revision.state.lines), job.kind.name)
    return Regenerated(edit, revision.notices, [*revision.warnings, *_dropped(revision)])


def _dropped(revision: Revision) -> list[str]:
    listed = "".join(f"\n    {line}" for line in revision.dropped)
    return [f"hand-written checks were removed:{listed}"] if listed else []


def _conclude(job: Job, before: State, revision: Revision, request: Request) -> Regenerated | Problem:
    edit: Edit | Problem | None = edit_between(job, before, revision.state)
    if isinstance(edit, Edit) and request.accepts:
        edit = narrowed(job, edit, revision.state, request.accepts(edit))
    if isinstance(edit, Problem):
        return edit
    test, warnings = job.bench.test, list(revision.warnings)
    if edit:
        warnings += _dropped(revision)
    if edit and not isinstance(read_script(test), NotRunnable) and test.lit.isExpectedToFail():
        warnings.append("the test now passes, and its XFAIL line expects it to fail")
    fail = _old_checks_fail(job.bench, before.seen) if edit and request.judge_old_checks else None
    return Regenerated(edit, list(dict.fromkeys(revision.notices)), list(dict.fromkeys(warnings)), fail)


def _reason_to_skip(test: SuiteTest, saved: SavedTest, request: Request, named: bool) -> Skipped | None:
    old_note = note.find_note(saved.lines)
    if saved.lines and note.OPT_OUT in saved.lines[0]:
        return Skipped("not generated", "its first line forbids generated checks")
    if old_note and not kind_named_in(old_note) and not (named and (request.take_over or request.kind)):
        return Skipped(
            "from other generators", f"it was generated by {old_note.generator}; --force-update takes it over"
        )
    if named:
        return None
    if not old_note:
        return Skipped("not generated")
    script = read_script(test)
    if isinstance(script, NotRunnable) and script.code == "UNSUPPORTED":
        return Skipped("unsupported here", script.reason)
    return Skipped("expected to fail") if test.lit.isExpectedToFail() else None


def _failure_of_skipped(bench: Bench, skipped: Skipped) -> Problem | None:
    """A generated test that cannot be regenerated here can still be run, so that it does not fail unnoticed."""
    test, saved = bench.test, bench.saved
    if not any(note.MARK in line for line in saved.lines):
        return None
    script = read_script(test)
    if (isinstance(script, NotRunnable) and script.code == "UNSUPPORTED") or test.lit.isExpectedToFail():
        return None
    failure = bench.observe(saved.content, judged=True)
    if not isinstance(failure, Problem):
        return None
    reason = skipped.reason or "its NOTE line is not its first"
    return replace(failure, message=f"fails, and is not updated, since {reason}\n    {failure.message}")


def _job(bench: Bench, seen: Observation, request: Request) -> Job | Problem:
    lines, path = bench.saved.lines, bench.saved.path
    old_note = note.find_note(lines)
    if not seen.checked and not kind_named_in(old_note):
        return Problem("no RUN line gives its output to FileCheck with this file as the checks", path)
    kind = (
        KINDS[request.kind]
        if request.kind
        else kind_named_in(old_note) or roles.kind_for_new_test(seen.checked, request.given)
    )
    if kind is None:
        message = (
            "the output is not IR, an analysis, assembly, MIR or MLIR; is -S or 2>&1 missing? --kind=text checks any"
        )
        return Problem(message, path, seen.checked[0].run.line)
    runs = [checked.run for checked in seen.checked]
    start = (
        {} if old_note or "version" in request.given else kind.new_test_settings(runs, BenchTools(bench, lines, seen))
    )
    start = {name: value for name, value in start.items() if any(flag.setting == name for flag in kind.flags)}
    return Job(bench, kind, {**start, **request.given}, request.fill_gaps, request.take_over)


def _revise(job: Job, before: State, request: Request) -> Revision | Problem:
    is_first = not job.has_generated(before)
    if is_first and not roles.checks_under(before.seen.prefixes, before.lines):
        job = replace(job, fill_gaps=True)
    revision: Revision | Problem = Revision(before)
    for step in _steps(request, is_first=is_first):
        revision = revision if isinstance(revision, Problem) else step(job, revision)
    if isinstance(revision, Problem) or revision.wrote_checks or not is_first:
        return revision
    if not job.fill_gaps:
        return _revise(replace(job, fill_gaps=True), before, request)
    return job.refusal(
        f"no RUN line prints a function to write {job.kind.name} checks for; --kind=text checks any output"
    )


def _steps(request: Request, *, is_first: bool) -> list[Step]:
    retargeting, is_all = request.retargeting, request.only_retargets and not is_first
    steps: list[Step] = [] if is_all and not retargeting.resource_checks else [refresh_resources]
    if retargeting:
        steps += [] if is_all else [settle]
        steps.append(partial(retarget, retargeting, is_all=is_all))
    if request.merge_prefixes:
        return [*steps, merge_prefixes, settle]
    return steps if retargeting else [*steps, settle]


def _old_checks_fail(bench: Bench, seen: Observation) -> bool:
    if any(checked.run.has_foreign_checker for checked in seen.checked):
        return isinstance(bench.observe(bench.saved.content, judged=True), Problem)
    return bool(failures(bench.saved.content, seen.checked))


def update_failed_test(test: SuiteTest, toolbox: Toolbox, ran: Transcript | None) -> str | None:
    """For `run --update-tests`: says what was done, or None if the test is not a generated one."""
    result = regenerate(test, test.path, toolbox, Request(), named=False, ran=ran)
    if isinstance(result, Skipped) or (isinstance(result, Regenerated) and not result.edit):
        return None
    problem = result if isinstance(result, Problem) else result.edit and result.edit.apply()
    if problem:
        return f"not updated: {problem}"
    details = [*result.notices, *result.warnings] if isinstance(result, Regenerated) else []
    return "\n".join([f"updated {test.path}", *details])
