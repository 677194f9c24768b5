"""Makes the repairs that have one answer, and tries the test that results."""

import os
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from litcheck_harness.execution.executor import Mode, execute
from litcheck_harness.execution.transcript import Transcript
from litcheck_harness.lint.finding import Finding
from litcheck_harness.reports.explanation import Explanation
from litcheck_harness.suite.script import NotRunnable, read_script
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.tools.toolbox import Toolbox


class Trouble(NamedTuple):
    line: int
    message: str
    is_failure: bool


def repaired(content: bytes, findings: Sequence[Finding]) -> tuple[bytes, list[Finding]]:
    """The new content, in which no other byte has changed, and the findings that it mends."""
    lines, mended = content.split(b"\n"), []
    for finding in findings:
        if finding.repair and finding.line <= len(lines):
            old, new = (text.encode() for text in finding.repair)
            if lines[finding.line - 1].count(old) == 1:
                lines[finding.line - 1] = lines[finding.line - 1].replace(old, new)
                mended.append(finding)
    return b"\n".join(lines), mended


def try_repairs(
    test: SuiteTest, toolbox: Toolbox, revived: Collection[int], explain: Callable[[SuiteTest, Transcript], Explanation]
) -> list[Trouble]:
    """Empty if the test passes. To be called in a worker."""
    script = NotRunnable("UNSUPPORTED", "only lit can run it") if test.is_left_to_lit else read_script(test)
    if isinstance(script, NotRunnable):
        reason = script.reason.removeprefix(f"{test.path}: ").partition("\n")[0]
        return [Trouble(min(revived), f"the repaired test was not tried: {reason}", script.code == "UNRESOLVED")]
    transcript = execute(test, script, toolbox, Mode(go_on=True))
    if not (failure := transcript.first_failure):
        return []
    if test.lit.isExpectedToFail():
        return [Trouble(min(revived), "the repaired test fails, as it is expected to", False)]
    said = []
    for finding in explain(test, transcript).diagnostics:
        line = finding.line if finding.line and os.path.samefile(finding.path, test.path) else failure.line.line
        what = "the revived line fails" if line in revived else "the repaired test fails here"
        said.append(Trouble(line, f"{what}: {finding.message}", True))
    return said or [Trouble(failure.line.line, "the repaired test fails here", True)]
