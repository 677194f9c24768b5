"""An audit as lines for a terminal or a log."""

from collections.abc import Iterator

from litcheck_harness.audit.results import LEVELS, Audit, Score, Survivor
from litcheck_harness.audit.summary import Summary

_FEW_SURVIVORS = 3
_FEW_TARGETS = 12


def report_lines(summary: Summary, verbose: bool, with_survivors: bool) -> Iterator[str]:
    """The surest faults first."""
    findings = [(path, finding) for path, audit in summary.tests for finding in audit.findings]
    for path, finding in sorted(findings, key=lambda entry: LEVELS.index(entry[1].level)):
        yield f"{path}:{finding.line}: {finding.level}: {finding.message} [{finding.kind}]"
    for path, audit in summary.skipped:
        if audit.is_broken or verbose:
            yield f"{path}: {'warning' if audit.is_broken else 'note'}: not audited: {audit.skipped}"
    for path, audit in summary.audited if with_survivors else ():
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


def _totals(summary: Summary) -> Iterator[str]:
    broken = summary.broken
    others = len(summary.skipped) - broken
    remarks = [f"{broken} failing" if broken else "", f"{others} skipped (-v says why)" if others else ""]
    yield "; ".join(filter(None, [f"Tests audited: {len(summary.audited)} of {len(summary.tests)}", *remarks]))
    yield "Findings: " + (", ".join(f"{count} {kind}" for kind, count in summary.counts.items() if count) or "none")
    yield f"Mutations caught: {summary.score()}"
    rows = dict(list(summary.by_target.items())[:_FEW_TARGETS])
    if summary.score(generated=True).mutations and summary.score(generated=False).mutations:
        rows = {"generated tests": summary.score(True), "other tests": summary.score(False), **rows}
    width = max(map(len, rows), default=0)
    yield from (f"  {name:<{width}}  {score}" for name, score in rows.items())
    if (more := len(summary.by_target) - _FEW_TARGETS) > 0:
        yield f"  and {more} more targets, which --json and --html list"
