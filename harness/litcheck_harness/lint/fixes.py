"""Applies the fixes that have one answer, and runs the test that results."""

import os
from collections.abc import Callable, Sequence

from litcheck_harness.execution.executor import Mode, execute
from litcheck_harness.execution.transcript import Transcript
from litcheck_harness.reports.diagnostic import Diagnostic
from litcheck_harness.reports.explanation import Explanation
from litcheck_harness.suite.script import NotRunnable, read_script
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.tools.toolbox import Toolbox

Explainer = Callable[[SuiteTest, Transcript, Toolbox], Explanation]


def apply_fixes(content: bytes, diagnostics: Sequence[Diagnostic]) -> tuple[bytes, list[Diagnostic]]:
    """The new content, in which no other byte has changed, and the diagnostics that it settles."""
    lines = content.split(b"\n")
    fixed = []
    for diagnostic in diagnostics:
        if not diagnostic.fix or not diagnostic.line or diagnostic.line > len(lines):
            continue
        line, old = lines[diagnostic.line - 1], diagnostic.fix.old.encode()
        if line.count(old) == 1:
            lines[diagnostic.line - 1] = line.replace(old, diagnostic.fix.new.encode())
            fixed.append(diagnostic)
    return b"\n".join(lines), fixed


def run_fixed_test(
    test: SuiteTest, toolbox: Toolbox, fixed: Sequence[Diagnostic], explain: Explainer
) -> list[Diagnostic]:
    """Empty if the test passes. To be called in a worker."""
    first_line = fixed[0].line
    script = NotRunnable("UNSUPPORTED", "only lit can run it") if test.is_left_to_lit else read_script(test)
    if isinstance(script, NotRunnable):
        reason = script.reason.removeprefix(f"{test.path}: ").partition("\n")[0]
        not_run = Diagnostic(test.path, first_line, f"the fixed test was not run: {reason}")
        return [not_run if script.code == "UNRESOLVED" else not_run._replace(level="note")]
    transcript = execute(test, script, toolbox, Mode(go_on=True))
    failure = transcript.first_failure
    if failure is None:
        return []
    if test.lit.isExpectedToFail():
        return [Diagnostic(test.path, first_line, "the fixed test fails, as it is expected to", level="note")]
    fixed_lines = {diagnostic.line for diagnostic in fixed}
    errors = []
    for diagnostic in explain(test, transcript, toolbox).diagnostics:
        line = failure.line.line
        if diagnostic.line and os.path.samefile(diagnostic.path, test.path):
            line = diagnostic.line
        what = "the fixed line fails" if line in fixed_lines else "the fixed test fails here"
        errors.append(Diagnostic(test.path, line, f"{what}: {diagnostic.message}"))
    return errors or [Diagnostic(test.path, failure.line.line, "the fixed test fails here")]
