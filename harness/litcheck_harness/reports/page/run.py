"""The page of `run --html`."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from litcheck_harness.printable import one_line, visible
from litcheck_harness.reports.by_cause import FailureGroup, group_failures
from litcheck_harness.reports.by_target import NO_TARGET, count_by_target, row_names, target_results
from litcheck_harness.reports.diagnostic import Diagnostic, at_most
from litcheck_harness.reports.emitters import text_lines
from litcheck_harness.reports.explanation import FailureReport
from litcheck_harness.reports.failure_text import gist
from litcheck_harness.reports.live import Finished
from litcheck_harness.reports.page.template import fill_page, rows_of_each
from litcheck_harness.runner.outcome import Outcome
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.targets.processors import generation

MAX_LOG_CHARACTERS = 20_000
"""For one test. The end of a log is kept, since a test stops soon after it fails."""
MAX_CHARACTERS_OF_ALL_LOGS = 10_000_000


def run_page(
    results: Sequence[Finished], banner: str, notes: Sequence[str], elapsed: float, *, failures_only: bool
) -> str:
    """The totals are those of all the results, whichever are listed."""
    failures = [item for item in results if item.outcome.is_failure]
    stopped = any(item.outcome.code == "SKIPPED" for item in results)
    verdict = "The run stopped early" if stopped else "No test failed"
    listed = failures if failures_only else results
    listed = sorted(listed, key=lambda item: (not item.outcome.is_failure, item.test.name))
    targets = dict(
        zip((item.test for item in results), target_results([item.outcome for item in results]), strict=True)
    )
    causes = group_failures({item.test: _failure(item) for item in failures})
    rows = row_names(processor for item in results for processor in item.outcome.processors.values())
    row_limit = rows_of_each([len(each.rows) for item in failures for each in _failure(item).diagnostics])
    log_limit = min(MAX_LOG_CHARACTERS, MAX_CHARACTERS_OF_ALL_LOGS // (len(failures) or 1))
    entries = {}
    for item in listed:
        entries[item.test] = _test(item, targets[item.test], log_limit, row_limit) | _by_run_line(item.outcome, rows)
    return fill_page(
        __name__,
        f"{len(failures):,} of {len(results):,} tests failed" if failures else verdict,
        is_good=not failures and not stopped,
        facts=[banner, f"Finished {datetime.now(UTC):%Y-%m-%d %H:%M} UTC, after {elapsed:.1f} s."],
        notes=[*notes, *(["Only the failures are listed."] if failures_only else [])],
        data={
            "noTarget": NO_TARGET,
            "totals": _totals(results),
            "causes": [_cause(cause) for cause in causes],
            "tests": _placed(entries, causes),
        },
    )


def _totals(results: Sequence[Finished]) -> dict[str, Any]:
    by_target = count_by_target([item.outcome for item in results])
    return {
        "tests": len(results),
        "codes": Counter(item.outcome.code for item in results),
        "failing": sorted({item.outcome.code for item in results if item.outcome.is_failure}),
        "targets": [(one_line(name), counts) for name, counts in by_target.items()],
    }


def _failure(item: Finished) -> FailureReport:
    """A case of a GoogleTest shard has no report of its own."""
    return item.failure or FailureReport((Diagnostic(item.test.path, None, item.outcome.code),), "", None)


def _cause(group: FailureGroup) -> dict[str, Any]:
    return {"id": group.id, "title": one_line(group.title), "tests": len(group.tests)}


def _placed(entries: Mapping[SuiteTest, dict[str, Any]], causes: Sequence[FailureGroup]) -> list[dict[str, Any]]:
    """Each with its causes, and with a key for the address."""
    for position, cause in enumerate(causes):
        for test in cause.tests:
            entries[test].setdefault("causes", []).append(position)
    # Two suites may have one name.
    seen: Counter[str] = Counter()
    for entry in entries.values():
        seen[entry["name"]] += 1
        entry["key"] = entry["name"] + (f" ({seen[entry['name']]})" if seen[entry["name"]] > 1 else "")
    return list(entries.values())


def _test(item: Finished, targets: Mapping[str, str], log_limit: int, row_limit: int) -> dict[str, Any]:
    outcome, failure = item.outcome, item.failure
    log = "" if outcome.code == "PASS" else outcome.output
    details = {
        "failed": outcome.is_failure,
        "headline": failure and one_line(gist(failure.diagnostics)),
        "failures": failure and [_diagnostic(diagnostic, row_limit) for diagnostic in failure.diagnostics],
        "commands": failure and failure.commands,
        "warnings": [one_line(warning) for warning in outcome.warnings],
        "log": visible(log if len(log) <= log_limit else f"...\n{log[-log_limit:]}"),
    }
    return {
        "name": one_line(item.test.name),
        "code": outcome.code,
        "seconds": round(outcome.elapsed, 3),
        "targets": [(one_line(name), result) for name, result in targets.items()],
        **{key: value for key, value in details.items() if value},
    }


def _diagnostic(diagnostic: Diagnostic, row_limit: int) -> dict[str, Any]:
    shown = diagnostic._replace(rows=at_most(list(diagnostic.rows), row_limit))
    return {"function": diagnostic.function and one_line(diagnostic.function), "lines": list(text_lines([shown]))}


def _by_run_line(outcome: Outcome, rows: Mapping[str, str]) -> dict[str, Any]:
    """The results by prefix and by family of processors, and all that each failed RUN line may be called."""
    wider: dict[tuple[str, str], None] = {}
    failed_lines = []
    for line in outcome.lines:
        processors = [outcome.processors[name] for name in line.targets if name in outcome.processors]
        families = [f"GFX{number}" for number in map(generation, processors) if number]
        names = [one_line(name) for name in (*line.prefixes, *families)]
        wider.update(dict.fromkeys((name, line.result) for name in names))
        if line.result == "failed":
            failed_lines.append([*names, *(one_line(rows[name]) for name in processors)] or [NO_TARGET])
    details = {"wider": list(wider), "failedLines": failed_lines}
    return {key: value for key, value in details.items() if value}
