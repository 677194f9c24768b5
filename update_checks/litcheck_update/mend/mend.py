"""Mends one test, up to the point of writing it: its `expected-` comments, then its checks, then the validator."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from litcheck_harness.execution.against import OldTools, old_tools_for
from litcheck_harness.execution.executor import Mode, execute
from litcheck_harness.execution.transcript import Transcript
from litcheck_harness.problem import Problem
from litcheck_harness.reading.note import find_any_note
from litcheck_harness.reports.explain.warnings import tool_warnings
from litcheck_harness.suite.script import NotRunnable, Script, read_script
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_update.kinds.registry import KINDS, kind_for_suffix, kind_named_in, kind_of
from litcheck_update.mend import expectations
from litcheck_update.mend.checks import OldOutputs, checker_run, lines_read_by, mended_checks
from litcheck_update.mend.results import Mended, Unmended
from litcheck_update.patch import CommandPrefixes, Patch
from litcheck_update.running.commands import check_commands
from litcheck_update.running.result import RunResult
from litcheck_update.running.runner import TestRunner
from litcheck_update.testfile.saved import SavedTest, read_test
from litcheck_update.update import Skipped
from litcheck_update.validate.validator import Permissions, validate

PASSING, GENERATED = "passing", "generated"
_CAPTURE = Mode(capture=True)


@dataclass(frozen=True)
class MendRequest:
    against: OldTools | None = None
    """If None, those that `litcheck.yaml` names, if any."""
    accepts: Callable[[Patch], Collection[str]] | None = None
    """Given the whole mend, names the functions whose changes are wanted."""


def mend_test(
    test: SuiteTest, path: str, toolbox: Toolbox, request: MendRequest, *, ran: Transcript | None = None
) -> Mended | Unmended | Skipped | Problem:
    """To be called in a worker. `ran` is a run of the saved test, which may spare the first one here."""
    saved = read_test(path)
    if isinstance(saved, Problem):
        return saved
    if note := find_any_note(saved.lines):
        writer = "`litcheck update`" if kind_named_in(note, test.suite.settings) else "the script that it names"
        return Skipped(GENERATED, f"its checks are generated; {writer} writes them")
    script = read_script(test)
    if isinstance(script, NotRunnable):
        if script.code == "UNSUPPORTED":
            return Skipped("unsupported here", script.reason)
        return Problem(script.reason.removeprefix(f"{test.path}: "), path)
    if test.lit.isExpectedToFail():
        return Skipped("expected to fail", "it is expected to fail, so its checks say what the compiler should do")
    old = old_tools_for(test, request.against)
    if isinstance(old, Problem):
        return old
    tools_pass = True
    if not ran or ran.not_reached or not ran.only_checks_failed:
        ran = execute(test, script, toolbox, _CAPTURE)
        tools_pass = not ran.first_failure
    return _Job(TestRunner(test, saved, toolbox, ran), script, toolbox, old, request).mend(ran, tools_pass)


@dataclass(frozen=True)
class _Job:
    runner: TestRunner
    script: Script
    toolbox: Toolbox
    old: OldTools | None
    request: MendRequest

    @property
    def saved(self) -> SavedTest:
        return self.runner.saved

    def mend(self, ran: Transcript, tools_pass: bool) -> Mended | Unmended | Skipped | Problem:
        result = self.runner.run(self.saved.lines) if tools_pass else self._with_mended_expectations(ran)
        if not isinstance(result, RunResult):
            return result
        lines, warnings = list(result.lines), tool_warnings(result.transcript.lines)
        if _has_stale_checks(result):
            old_outputs = self._old_outputs()
            if isinstance(old_outputs, Problem):
                return old_outputs
            mended = mended_checks(self.saved.path, result, old_outputs)
            if isinstance(mended, Unmended):
                return mended._replace(warnings=warnings)
            lines = mended
        elif tools_pass and _has_other_checkers(result):
            return self.runner.failure(lines) or Skipped(PASSING)
        elif tools_pass:
            return Skipped(PASSING)
        return self._validated(result, lines, warnings)

    def _with_mended_expectations(self, ran: Transcript) -> RunResult | Unmended | Problem:
        """A run of the test in which every tool passes."""
        saved, runner, script = self.saved, self.runner, self.script
        reports = expectations.all_reports(script, ran, lambda rest: execute(runner.test, rest, self.toolbox, _CAPTURE))
        if reports is None:
            return runner.run(saved.lines)
        if isinstance(old_outputs := self._old_outputs(), Problem):
            return old_outputs
        mend = expectations.mended_expectations(saved, script, reports)
        if mend.obstacles:
            return Unmended(expectations.refusals(saved, script, reports, mend.obstacles))
        problems = []
        for lines in mend.candidates:
            result = runner.run(lines)
            if isinstance(result, RunResult):
                return result
            problems.append(result)
        return replace(problems[0], message=f"with the new `expected-` comments, {problems[0].message}")

    def _old_outputs(self) -> OldOutputs | Problem:
        """What OLD gives each FileCheck, if the test passes with it."""
        test, path = self.runner.test, self.saved.path
        if not self.old:
            return {}
        if "old outputs" in self.runner.memory:
            return dict(self.runner.memory["old outputs"])
        transcript = self.old.execute(test, self.script, self.toolbox, _CAPTURE)
        message = f"the test already fails with {self.old.folder}"
        if lacking := self.old.lacks(test, self.script):
            message += f", which has no {' and no '.join(lacking)}"
        if failure := transcript.first_failure:
            return Problem(message, path, failure.line.line)
        outputs = {}
        for command in check_commands(transcript, test.path):
            failures = checker_run(command).rules.failures(lines_read_by(command, self.saved.lines), command.call.input)
            if bool(failures) != command.call.negated:
                return Problem(message, path, (failures and failures[0].line) or command.run.line)
            outputs[command.run.line, command.ordinal] = command.call.input
        self.runner.memory["old outputs"] = outputs
        return outputs

    def _validated(self, result: RunResult, lines: list[str], warnings: Sequence[str]) -> Mended | Skipped | Problem:
        saved, permissions = self.saved, Permissions(is_mend=True)
        patch = self._patch(result, lines)
        if self.request.accepts:
            wanted = self.request.accepts(patch)
            others = {change.function for change in patch.changes}.difference(wanted)
            if others:
                patch = self._patch(result, patch.only(wanted))
                permissions = replace(permissions, only_functions=wanted)
        before = replace(result, lines=saved.lines)
        after = self.runner.run_after(result, patch.lines)
        if isinstance(after, Problem):
            return after
        valid = validate(self.runner, patch, permissions, before=before, after=after)
        if isinstance(valid, Problem):
            return valid
        if (
            _has_other_checkers(after)
            and permissions.only_functions is None
            and (problem := self.runner.failure(patch.lines))
        ):
            return problem
        return Mended(valid, warnings)

    def _patch(self, result: RunResult, lines: Sequence[str]) -> Patch:
        targets = {record.line.line: record.targets for record in result.transcript.lines}
        commands = []
        for command in result.commands:
            prefixes = command.run.prefixes
            commands.append(CommandPrefixes(targets.get(command.run.line, ()), prefixes, prefixes))
        kind = kind_for_suffix(self.saved.path, self.runner.test.suite.settings)
        if kind is None:
            kinds = [kind_of(command.run) for command in result.commands]
            kind = max(kinds, key=kinds.count, default=KINDS["text"])
        return Patch(self.saved, self.saved.render(lines), kind, commands)


def _has_stale_checks(result: RunResult) -> bool:
    for command in result.commands:
        if command.branch or command.call.negated:
            continue
        if command.run.has_foreign_checker:
            if checker_run(command).rules.failures(lines_read_by(command, result.lines), command.call.input):
                return True
        elif result.failures(command):
            return True
    return False


def _has_other_checkers(result: RunResult) -> bool:
    """Whether a FileCheck reads another file than the test, or is meant to fail. Only a real run gives its verdict."""
    own = sum(not command.branch and not command.call.negated for command in result.commands)
    return sum(len(record.checks) for record in result.transcript.lines) > own
