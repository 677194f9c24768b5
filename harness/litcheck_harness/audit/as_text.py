"""An audit as lines for a terminal or a log."""

from collections.abc import Iterator

from litcheck_harness.audit.results import Audit, Score, Survivor
from litcheck_harness.audit.summary import Summary

_FEW_SURVIVORS = 3
_FEW_TARGETS = 12


def lines_for_test(path: str, audit: Audit, verbose: bool) -> Iterator[str]:
    if audit.skipped and (audit.is_broken or verbose):
        yield f"{path}: {'warning' if audit.is_broken else 'note'}: not audited: {audit.skipped}"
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


def closing_lines(summary: Summary) -> Iterator[str]:
    """The findings come last, where the survivors of a large suite do not bury them."""
    for path, audit in summary.tests:
        for finding in audit.findings:
            yield f"{path}:{finding.line}: {finding.kind.level}: {finding.message} [{finding.kind}]"
    yield ""
    broken = sum(audit.is_broken for _, audit in summary.tests)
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
