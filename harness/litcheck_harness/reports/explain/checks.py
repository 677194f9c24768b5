"""Explains a FileCheck that failed, by matching its input again."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from litcheck_harness.filecheck import Options, Refusal, Result, match, parse_arguments, parse_checks
from litcheck_harness.filecheck.source import as_text
from litcheck_harness.mending.mender import CheckerRun, Diagnosis
from litcheck_harness.reading.language import Language
from litcheck_harness.reading.note import find_any_note, find_note
from litcheck_harness.reports.commands import as_argument, command_line
from litcheck_harness.reports.diagnostic import Diagnostic, Row
from litcheck_harness.reports.explain.events import explain_failure
from litcheck_harness.reports.explain.handwritten import explain_diagnosis, in_function
from litcheck_harness.reports.explain.subjects import Subjects, read_subjects
from litcheck_harness.reports.explanation import Explanation, FailedCheck, FunctionDiffs
from litcheck_harness.reports.layout import short_path
from litcheck_harness.shell.records import CheckCall
from litcheck_harness.system.current import host

_BYTES_AT_FIRST, _GROWTH = 1 << 15, 4
_LARGEST_TO_ALIGN = 1 << 20
"""Checks and output together. An alignment holds several copies of them."""


@dataclass(frozen=True)
class CheckExplainer:
    test_path: str
    languages: Sequence[Language]
    diffs: Callable[[FailedCheck, int | None], FunctionDiffs | None]
    """Gives at most so many, for a generated test. None if its checks cannot be generated."""
    diagnose: Callable[[Sequence[bytes], CheckerRun, int | None], Diagnosis | None]
    """Aligns the hand-written checks of at most so many labels. None if that takes too long."""
    most: int | None
    """The number of failures to explain for each command."""

    def explain(self, call: CheckCall) -> Explanation | None:
        """None where the program's own message is all that there is to say."""
        arguments = parse_arguments(call.argv, call.env)
        if isinstance(arguments, Refusal) or not call.input:
            return None
        path = os.path.normpath(os.path.join(call.cwd, arguments.check_file))
        if not os.path.isfile(path):
            return None
        with open(path, "rb") as file:
            text = file.read()
        writer = self._writer_of(text) if os.path.samefile(path, self.test_path) else None
        wanted = self.most and self.most + 1
        # The Python package called `filecheck` has rules of its own.
        if host.program_name(call.argv[0]) == "filecheck":
            run = CheckerRun(arguments.options, call.input, is_python=True)
            return None if writer else self._from_alignment(path, text, run, None, None)
        if writer and wanted and call.status == 1:
            start = _start_with_failures(call, text, arguments.options, wanted)
            diffs = self.diffs(start, wanted) if start else None
            if diffs and len(diffs.diagnostics) == wanted:
                return Explanation(tuple(diffs.diagnostics[: self.most]), "review", is_cut=True)
        checks = parse_checks(text, arguments.options, path)
        if isinstance(checks, Refusal):
            refusals = tuple(_with_advice(each, self.test_path) for each in refusal_diagnostics(path, checks))
            return Explanation(refusals, "review" if writer else None)
        result = match(checks, call.input)
        if result.passed:
            return None
        diagnostics: list[Diagnostic] = []
        if writer and (diffs := self.diffs(FailedCheck(call, text, call.input, result), wanted)):
            diagnostics += diffs.diagnostics
            result = result._replace(events=list(diffs.unexplained))
        if result.failures and len(diagnostics) != wanted:
            # Some RUN lines of a test may print another language than its NOTE line stands for.
            subjects = read_subjects(checks, call.input, [writer, *self.languages] if writer else self.languages)
            run = CheckerRun(arguments.options, call.input)
            if not writer and (aligned := self._from_alignment(path, text, run, result, subjects)):
                return aligned
            diagnostics += islice(check_diagnostics(path, result, subjects), wanted)
            diagnostics.sort(key=lambda diagnostic: diagnostic.line or 0)
        shown = tuple(diagnostics[: self.most])
        return Explanation(shown, "review" if writer else None, is_cut=len(shown) < len(diagnostics))

    def _from_alignment(
        self, path: str, text: bytes, run: CheckerRun, result: Result | None, subjects: Subjects | None
    ) -> Explanation | None:
        """Every stale check beside its own line, where FileCheck has only the first of each label."""
        if len(text) + len(run.output) > _LARGEST_TO_ALIGN:
            return None
        lines = text.replace(b"\r\n", b"\n").removesuffix(b"\n").split(b"\n")
        diagnosis = self.diagnose(lines, run, self.most and self.most + 1)
        diagnostics = explain_diagnosis(path, diagnosis) if diagnosis else []
        if not diagnosis or not diagnostics:
            return None
        if result and subjects:
            diagnostics = [in_function(diagnostic, subjects) for diagnostic in diagnostics]
            # Only FileCheck knows of a variable with no value, and how far a -COUNT got.
            events = [event for event in result.failures if event.faults or event.directive.times > 1]
            own = {each.line: each for each in check_diagnostics(path, result._replace(events=events), subjects)}
            diagnostics = [own.get(diagnostic.line, diagnostic) for diagnostic in diagnostics]
        shown = tuple(diagnostics[: self.most])
        is_left = diagnosis.obstacles or find_any_note(as_text(text).split("\n"))
        return Explanation(shown, None if is_left else "review", is_cut=len(shown) < len(diagnostics))

    def _writer_of(self, text: bytes) -> Language | None:
        note = find_note([as_text(line) for line in text.split(b"\n", 2)[:2]])
        return next((language for language in self.languages if note and language.wrote(note)), None)


def refusal_diagnostics(path: str, refusal: Refusal) -> tuple[Diagnostic, ...]:
    diagnostics = []
    for complaint in refusal.complaints:
        is_in_the_file = complaint.source and complaint.source.name == path
        message = complaint.message.removeprefix("error: ")
        diagnostics.append(Diagnostic(path, complaint.line if is_in_the_file else None, message))
    return tuple(diagnostics)


def _with_advice(diagnostic: Diagnostic, test_path: str) -> Diagnostic:
    """A new test has RUN lines and no checks yet."""
    if not diagnostic.message.startswith("no check strings") or not os.path.samefile(diagnostic.path, test_path):
        return diagnostic
    update = command_line("update", as_argument(short_path(test_path)))
    return diagnostic._replace(rows=(Row("note", f"write them by hand, or generate them: {update}"),))


def check_diagnostics(path: str, result: Result, subjects: Subjects | None = None) -> Iterator[Diagnostic]:
    for event in result.failures:
        function = subjects and subjects.function_for(event.directive.line, result.input.line(event.start))
        yield explain_failure(path, result, event, function)


def _start_with_failures(call: CheckCall, text: bytes, options: Options, count: int) -> FailedCheck | None:
    """The start of a long test, if it has so many. Reading all its checks again would take longer than the test."""
    size = _BYTES_AT_FIRST
    while size * _GROWTH <= len(text):
        start = text[: text.rfind(b"\n", 0, size) + 1]
        size *= _GROWTH
        checks = parse_checks(start, options)
        if isinstance(checks, Refusal):
            continue
        result = match(checks, call.input)
        # The last function may be cut short, so it is not among those that are wanted.
        if len(result.failures) > count + 1:
            lines = result.input.line(result.failures[-1].start)
            output = b"\n".join(call.input.split(b"\n", lines)[:lines])
            return FailedCheck(call, start, output, result._replace(events=result.failures[:count]))
    return None
