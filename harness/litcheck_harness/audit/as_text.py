"""An audit as lines for a terminal or a log."""

from collections import Counter
from collections.abc import Iterator

from litcheck_harness.audit.results import Audit, AuditRule, Score, Survivor
from litcheck_harness.audit.summary import AuditSummary
from litcheck_harness.reports.diagnostic import LEVELS
from litcheck_harness.reports.emitters import text_lines
from litcheck_harness.reports.layout import plain

_FEW_SURVIVORS = 3
_FEW_TARGETS = 12


def report_lines(summary: AuditSummary, verbose: bool, with_survivors: bool) -> Iterator[str]:
    """The surest faults first."""
    findings = sorted(summary.findings, key=lambda finding: LEVELS.index(finding.level))
    yield from plain(text_lines(findings, with_level=True)).split("\n")[:-1]
    for path, audit in summary.skipped:
        if audit.is_broken or verbose:
            yield f"{path}: {'warning' if audit.is_broken else 'note'}: not audited: {audit.skipped}"
    if with_survivors:
        for path, audit in summary.audited:
            yield from _survivors(path, audit, verbose)
    yield ""
    yield from _totals(summary)


def _survivors(path: str, audit: Audit, verbose: bool) -> Iterator[str]:
    for output in audit.outputs:
        if output.survivors or verbose:
            yield f"{path}:{output.run_line}: note: mutations caught by {output.label}: {Score.of([output])}"
        shown = output.survivors if verbose else output.survivors[:_FEW_SURVIVORS]
        for survivor in shown:
            yield from _survivor(survivor)
        if more := len(output.survivors) - len(shown):
            yield f"  and {more} more; -v shows all"


def _survivor(survivor: Survivor) -> Iterator[str]:
    mutation = survivor.mutation
    place = f" in '{survivor.function}'" if survivor.function else ""
    yield f"  unnoticed: {mutation.kind}{place}, at line {mutation.line + 1} of the output"
    yield f"    - {mutation.before.strip()}"
    if mutation.after is not None:
        yield f"    + {mutation.after.strip()}"


def _totals(summary: AuditSummary) -> Iterator[str]:
    audited = f"Tests audited: {len(summary.audited)} of {len(summary.tests)}"
    if summary.broken:
        audited += f"; {summary.broken} failing"
    if others := len(summary.skipped) - summary.broken:
        audited += f"; {others} skipped (-v says why)"
    yield audited
    counts = Counter(finding.rule for finding in summary.findings)
    listed = ", ".join(f"{counts[rule]} {rule}" for rule in AuditRule if counts[rule])
    yield f"Findings: {listed or 'none'}"
    yield f"Mutations caught: {summary.score()}"
    rows = dict(list(summary.by_target.items())[:_FEW_TARGETS])
    if summary.score(generated=True).mutations and summary.score(generated=False).mutations:
        rows = {"generated tests": summary.score(True), "other tests": summary.score(False), **rows}
    width = max(map(len, rows), default=0)
    yield from (f"  {name:<{width}}  {score}" for name, score in rows.items())
    if (more := len(summary.by_target) - _FEW_TARGETS) > 0:
        yield f"  and {more} more targets, which --json and --html list"
