"""Updates one test, up to a validated patch. `pipeline/regenerate.py` makes the checks."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from litcheck_harness.execution.transcript import Transcript
from litcheck_harness.problem import Problem
from litcheck_harness.reading.note import find_any_note, find_note
from litcheck_harness.suite.script import NotRunnable, read_script
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_update.generators.task import CannotGenerate
from litcheck_update.kinds.kind import Kind
from litcheck_update.kinds.registry import KINDS, fault_in, kind_for_suffix, kind_named_in, kinds_of
from litcheck_update.patch import Patch
from litcheck_update.pipeline import roles
from litcheck_update.pipeline.eligibility import (
    NOT_GENERATED,
    OF_OTHER_GENERATORS,
    Skipped,
    command_of,
    failure_of_skipped,
    other_generator,
    reason_to_leave,
)
from litcheck_update.pipeline.job import Revision, UpdateJob
from litcheck_update.pipeline.patches import narrowed, patch_between
from litcheck_update.pipeline.project_generator import job_for_script, run_script
from litcheck_update.pipeline.regenerate import regenerate_checks
from litcheck_update.retargeting.guard import Inapplicable
from litcheck_update.retargeting.merging import merge_prefixes
from litcheck_update.retargeting.removing import removal_permissions, remove_targets
from litcheck_update.retargeting.steps import Retargeting, Step, refresh_resources, retarget
from litcheck_update.running.result import RunResult
from litcheck_update.running.runner import GeneratorTools, TestRunner
from litcheck_update.testfile.conflicts import sides_of
from litcheck_update.testfile.flags import FUNCTION, BadFlags
from litcheck_update.testfile.options import Settings
from litcheck_update.testfile.saved import read_test
from litcheck_update.validate.validator import Permissions, ValidPatch, validate

__all__ = ["Regenerated", "Request", "Skipped", "regenerate", "update_failed_test"]

_MOST_TOOL_WARNINGS = 5
_NOT_FOR_IT = "for other targets"


@dataclass(frozen=True)
class Request:
    given: Settings = field(default_factory=dict)
    kind: str | None = None
    take_over: bool = False
    """Whether a test of another generator may be regenerated, and a hand-written check dropped."""
    takes_new: bool = False
    """Whether a test in a folder gets checks if it has none."""
    fill_gaps: bool = False
    merge_prefixes: bool = False
    retargeting: Retargeting = field(default_factory=Retargeting)
    judge_old_checks: bool = False
    accepts: Callable[[Patch], Collection[str]] | None = None
    """Given the whole patch, names the functions whose changes are wanted."""

    @property
    def only_retargets(self) -> bool:
        """Then the checks that the test has stay as they are."""
        others = self.given or self.kind or self.take_over or self.fill_gaps or self.merge_prefixes
        return bool(self.retargeting) and not others


@dataclass(frozen=True)
class Regenerated:
    patch: ValidPatch | None
    """None if the test is up to date."""
    notices: Sequence[str] = ()
    warnings: Sequence[str] = ()
    old_checks_fail: bool | None = None
    """None unless asked for."""
    outputs: Mapping[tuple[str, ...], str] = field(default_factory=dict)
    """What the FileCheck commands read, by their prefixes. Empty unless the old checks are judged."""


def regenerate(
    test: SuiteTest, path: str, toolbox: Toolbox, request: Request, *, named: bool, ran: Transcript | None = None
) -> Regenerated | Skipped | Problem:
    """To be called in a worker. It writes nothing. `ran` is a run of the test, which may spare another."""
    saved = read_test(path)
    if isinstance(saved, Problem):
        return saved
    try:
        return _regenerate(TestRunner(test, saved, toolbox, ran), request, named=named)
    except OSError as error:
        return Problem(f"the copy on which new checks are tried could not be written: {error.strerror}", path)


def _regenerate(runner: TestRunner, request: Request, *, named: bool) -> Regenerated | Skipped | Problem:
    lines = sides_of(runner.saved.lines)[0]
    reason = reason_to_leave(runner, lines, named=named, force=request.take_over, takes_new=request.takes_new)
    if isinstance(reason, Skipped) and request.judge_old_checks:
        return failure_of_skipped(runner, reason) or reason
    if reason:
        return reason
    if request.only_retargets and request.retargeting.only_removes:
        return _without_targets(runner, request.retargeting.remove)

    before = runner.run(lines)
    if not named and not find_any_note(lines):
        return _first_checks(runner, before, request)
    if isinstance(before, Problem):
        return before
    settings = runner.test.suite.settings
    generator = other_generator(lines, settings)
    command = command_of(generator, settings) if generator else None
    if command and not (named and request.take_over and request.kind):
        return _by_script(runner, before, request, command, named=named)
    return _by_kind(runner, before, request, named=named)


def _first_checks(runner: TestRunner, before: RunResult | Problem, request: Request) -> Regenerated | Skipped:
    """For a test without checks that was found in a folder. Nobody named it, so a problem is no refusal."""
    if isinstance(before, RunResult) and before.passes:
        return Skipped(NOT_GENERATED)
    result = before if isinstance(before, Problem) else _by_kind(runner, before, request, named=False)
    if isinstance(result, Problem):
        return Skipped("without checks", f"it has no checks yet, and {result.message}", is_news=True)
    return result


def _by_script(
    runner: TestRunner, before: RunResult, request: Request, command: str, *, named: bool
) -> Regenerated | Skipped | Problem:
    if request.given or request.kind or request.retargeting or request.merge_prefixes or request.fill_gaps:
        reason = "its own generator writes its checks, and takes none of these flags"
        return Problem(reason, runner.saved.path) if named else Skipped(OF_OTHER_GENERATORS, reason)
    job = job_for_script(runner, before, force=request.take_over)
    revision = run_script(command, job, Revision(before))
    return revision if isinstance(revision, Problem) else _conclude(job, before, revision, request)


def _by_kind(
    runner: TestRunner, before: RunResult, request: Request, *, named: bool
) -> Regenerated | Skipped | Problem:
    path, lines = runner.saved.path, before.lines
    job = _job(runner, before, request)
    if isinstance(job, Problem):
        return job
    function = request.given.get(FUNCTION.setting)
    if function and function not in job.kind.defined_in(lines):
        return Problem(f"there is no function {function}", path) if named else Skipped("without that function")
    if function and FUNCTION not in job.kind.flags:
        # Its generator knows only whole tests, so the patch is narrowed afterwards.
        request = replace(request, accepts=partial(_changes_of, function, job.kind))

    revision = Revision(before)
    for step in _steps(request, is_first=not job.was_generated(lines)):
        following = step(job, revision)
        if isinstance(following, Inapplicable):
            return Skipped(_NOT_FOR_IT, following.message)
        if isinstance(following, Problem):
            return following
        revision = following
    return _conclude(job, before, revision, request)


def update_failed_test(test: SuiteTest, toolbox: Toolbox, ran: Transcript | None) -> str | None:
    """For `run --update-tests`: says what was done, or None if the test is not a generated one."""
    result = regenerate(test, test.path, toolbox, Request(), named=False, ran=ran)
    if isinstance(result, Problem):
        return f"not updated: {result}"
    if isinstance(result, Skipped) or not result.patch:
        return None
    if problem := result.patch.write():
        return f"not updated: {problem}"
    return "\n".join([f"updated {test.path}", *result.notices, *result.warnings])


def _job(runner: TestRunner, before: RunResult, request: Request) -> UpdateJob | Problem:
    path, note = runner.saved.path, find_note(before.lines)
    settings = runner.test.suite.settings
    if problem := fault_in(settings):
        return problem
    kind = kind_named_in(note, settings)
    if not before.commands and not kind:
        return Problem("no RUN line gives its output to FileCheck with this file as the checks", path)
    if request.kind:
        kinds = kinds_of(settings)
        if request.kind not in kinds:
            return Problem(f"--kind={request.kind} is none of {', '.join(sorted(kinds))}", path)
        kind = kinds[request.kind]
    kind = kind or kind_for_suffix(path, settings) or roles.kind_for_new_test(before.commands, request.given)
    if kind is None:
        message = "the output is not IR, an analysis, assembly, MIR or MLIR; is -S or 2>&1 missing?"
        return Problem(f"{message} --kind=text checks any", path, before.commands[0].run.line)

    given = dict(request.given)
    if FUNCTION not in kind.flags:
        given.pop(FUNCTION.setting, None)
    if not note and "version" not in given:
        start = kind.new_test_settings([command.run for command in before.commands], GeneratorTools(runner, before))
        given = {flag.setting: start[flag.setting] for flag in kind.flags if flag.setting in start} | given
    try:
        source = kind.read(path, before.lines, given)
    except BadFlags as error:
        return Problem(str(error), path, error.line)
    permissions = Permissions(
        force=request.take_over,
        new_flags=bool(request.given or request.kind),
        rearranges=kind.rearranges(source),
        adds_run_lines=bool(request.retargeting.add or request.retargeting.resource_checks),
        removes_run_lines=bool(request.retargeting.remove),
        only_functions=[source.options.function] if source.options.function else None,
    )
    job = UpdateJob(runner, kind, given, permissions, request.fill_gaps)
    return job if job.was_generated(before.lines) else _for_first_update(job, before)


def _for_first_update(job: UpdateJob, before: RunResult) -> UpdateJob | Problem:
    """It covers every function if the test has no checks, or if LLVM's script would write none."""
    task = job.task(before)
    if isinstance(task, Problem):
        return task
    if task.source.options.enabled and not roles.has_output_to_check(job.kind.check_generator(task)):
        message = f"no RUN line prints a function to write {job.kind.name} checks for; --kind=text checks any output"
        return job.refusal(message)
    if not roles.checks_under(before.prefixes, before.lines):
        return replace(job, fill_gaps=True)
    try:
        candidate = job.kind.generate(task, job.kind.presets[0])
    except CannotGenerate:
        return job  # The pipeline tries the other presets, and reports it.
    return job if any(candidate.generator.written.values()) else replace(job, fill_gaps=True)


def _steps(request: Request, *, is_first: bool) -> list[Step]:
    retargeting = request.retargeting
    keeps_checks = request.only_retargets and not is_first
    steps: list[Step] = []
    if not keeps_checks or retargeting.resource_checks:
        steps.append(refresh_resources)
    if retargeting:
        if not keeps_checks:
            steps.append(regenerate_checks)
        steps.append(partial(retarget, retargeting, is_all=keeps_checks))
    if request.merge_prefixes:
        steps.append(merge_prefixes)
    if request.merge_prefixes or not retargeting:
        steps.append(regenerate_checks)
    return steps


def _conclude(job: UpdateJob, before: RunResult, revision: Revision, request: Request) -> Regenerated | Problem:
    runner, after = job.runner, revision.result
    patch = patch_between(job, before, after)
    permissions = replace(job.permissions, removed_prefixes=before.prefixes - after.prefixes)
    if request.accepts and not patch.is_empty:
        functions = request.accepts(patch)
        if not functions:
            return Regenerated(None)
        if any(change.function not in functions for change in patch.changes):
            patch = narrowed(job, patch, after, functions)
            permissions = replace(permissions, only_functions=functions)
    valid = validate(runner, patch, permissions, before=before, after=after)
    if isinstance(valid, Problem) and patch.lines != after.lines:
        return replace(valid, message=f"these changes cannot be accepted without the others: {valid.message}")
    if isinstance(valid, Problem):
        return valid

    notices = list(dict.fromkeys(revision.notices))
    warnings = [*revision.warnings, *after.warnings, *_tool_warnings(after, patch), *valid.warnings]
    if patch.is_empty:
        return Regenerated(None, notices, list(dict.fromkeys(warnings)))
    if not isinstance(read_script(runner.test), NotRunnable) and runner.test.lit.isExpectedToFail():
        if not before.passes and not request.take_over:
            # Its checks say what the compiler should print, and does not yet.
            message = "it is expected to fail, and new checks would make it pass; remove its XFAIL line first"
            return Problem(message, runner.saved.path)
        warnings.append("the test now passes, and its XFAIL line expects it to fail")
    result = Regenerated(valid, notices, list(dict.fromkeys(warnings)))
    if not request.judge_old_checks:
        return result
    outputs = {command.run.prefixes: command.run.output for command in after.commands}
    return replace(result, old_checks_fail=_old_checks_fail(runner, before), outputs=outputs)


def _without_targets(runner: TestRunner, names: Sequence[str]) -> Regenerated | Skipped | Problem:
    """The test is not run as it is, since the tools may no longer know those targets."""
    saved, script = runner.saved, read_script(runner.test, whatever_features=True)
    if isinstance(script, NotRunnable):
        return Problem(script.reason.removeprefix(f"{runner.test.path}: "), saved.path)
    kind = kind_named_in(find_note(saved.lines), runner.test.suite.settings) or KINDS["text"]
    revision = remove_targets(UpdateJob(runner, kind, {}), saved.lines, script, names)
    if isinstance(revision, Inapplicable):
        return Skipped(_NOT_FOR_IT, revision.message)
    if isinstance(revision, Problem):
        return revision
    after = revision.result
    patch = Patch.of(saved, after.lines, kind)
    valid = validate(runner, patch, removal_permissions(script), before=replace(after, lines=saved.lines), after=after)
    if isinstance(valid, Problem):
        return replace(valid, message=f"without {', '.join(names)}, {valid.message}")
    return Regenerated(valid, revision.notices, revision.warnings)


def _changes_of(function: str, kind: Kind, patch: Patch) -> list[str]:
    return [change.function for change in patch.changes if kind.is_about(change.function, function)]


def _tool_warnings(result: RunResult, patch: Patch) -> list[str]:
    """Those about a target or about lost input are always passed on, and the others when checks change."""
    warnings: dict[str, int] = {}
    for command in result.commands:
        own = command.target_warnings
        if command.discarded_debug_info or not patch.is_empty:
            own += [line for line in command.tool_warnings if not any(known in line for known in own)]
        for warning in own:
            warnings.setdefault(warning.replace(command.run.test_path, patch.saved.path), command.run.line)
    return [f"RUN at line {line}: {warning}" for warning, line in warnings.items()][:_MOST_TOOL_WARNINGS]


def _old_checks_fail(runner: TestRunner, before: RunResult) -> bool:
    if before.lines != runner.saved.lines or any(command.run.has_foreign_checker for command in before.commands):
        return runner.failure(runner.saved.lines) is not None
    return not before.passes
