"""What lint found and did, and its text and JSON."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from litcheck_harness.reports.diagnostic import Diagnostic
from litcheck_harness.reports.emitters import as_json, text_lines
from litcheck_harness.reports.layout import Line, short_path

JSON_FORMAT = 1


@dataclass
class LintedTest:
    path: str
    findings: list[Diagnostic]
    fixed: list[Diagnostic] = field(default_factory=list)
    """The findings that `--fix` settled."""
    after_fix: list[Diagnostic] = field(default_factory=list)
    """What there is to say about the run of the fixed test."""

    @property
    def fails(self) -> bool:
        return bool(self.findings) or any(diagnostic.level == "error" for diagnostic in self.after_fix)


def report_lines(tests: Sequence[LintedTest]) -> Iterator[Line]:
    """What was fixed, and then what is left."""
    for test in tests:
        for diagnostic in test.fixed:
            if fix := diagnostic.fix:
                message = f"fixed: '{fix.old.strip()}' is now '{fix.new.strip()}'"
                yield from text_lines([Diagnostic(test.path, diagnostic.line, message)])
        yield from text_lines(test.after_fix, with_level=True)
    for test in tests:
        yield from text_lines(test.findings)


def render_json(tests: Sequence[LintedTest]) -> str:
    """docs/lint.md describes the format. Keys may be added, and none may change."""
    entries = []
    for test in tests:
        if test.findings or test.fixed:
            entries.append(
                {
                    "path": short_path(test.path),
                    "findings": list(map(as_json, test.findings)),
                    "fixed": list(map(as_json, test.fixed)),
                    "after_fix": list(map(as_json, test.after_fix)),
                }
            )
    return json.dumps({"format": JSON_FORMAT, "tests": entries}, indent=1) + "\n"
