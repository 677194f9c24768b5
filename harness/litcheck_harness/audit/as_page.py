"""An audit as one self-contained page, with each output coloured as a coverage report is."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from litcheck_harness.audit.results import Audit, OutputAudit, Score
from litcheck_harness.audit.summary import AuditSummary
from litcheck_harness.printable import one_line, visible
from litcheck_harness.reports.by_target import row_names
from litcheck_harness.reports.diagnostic import LEVELS
from litcheck_harness.reports.emitters import as_html
from litcheck_harness.reports.page.template import fill_page


def render_page(summary: AuditSummary) -> str:
    faults = sum(finding.level != "note" for _, audit in summary.tests for finding in audit.findings)
    failing = f"{summary.broken:,} of {len(summary.tests):,} tests fail, and so were not audited."
    outputs = [output for _, audit in summary.tests for output in audit.outputs]
    rows = row_names(name.split()[0] for output in outputs for name in output.targets)
    by_row: dict[str, list[OutputAudit]] = defaultdict(list)
    for output in outputs:
        for row in _rows_of(output.targets, rows):
            by_row[row].append(output)
    scores = sorted(((row, _score(Score.of(own))) for row, own in by_row.items()), key=lambda entry: -entry[1][1])
    worst_first = sorted(summary.tests, key=lambda test: _urgency(test[1]))
    return fill_page(
        __name__,
        f"{faults or 'No'} fault{'s' * (faults != 1)} in {len(summary.audited):,} audited tests",
        is_good=not faults and not summary.broken,
        facts=[summary.banner, f"Mutations caught: {summary.score()}"],
        notes=[failing] if summary.broken else [],
        data={"targets": scores, "tests": [_test(path, audit, rows) for path, audit in worst_first]},
    )


def _rows_of(targets: Iterable[str], rows: Mapping[str, str]) -> list[str]:
    """A target's name starts with that of its processor, which has one row however it is spelt."""
    processors = [name.split()[0] for name in targets]
    return sorted({one_line(rows.get(processor, processor)) for processor in processors})


def _urgency(audit: Audit) -> tuple[object, ...]:
    percent = Score.of(audit.outputs).percent
    counts = (-sum(finding.level == level for finding in audit.findings) for level in LEVELS)
    return *counts, not audit.generated, 100 if percent is None else percent


def _score(score: Score) -> tuple[int, int]:
    return score.caught, score.mutations


def _test(path: str, audit: Audit, rows: Mapping[str, str]) -> dict[str, object]:
    return {
        "key": one_line(path),
        "generated": audit.generated,
        "skipped": audit.skipped and one_line(audit.skipped),
        "failing": audit.is_broken,
        "findings": [as_html(each) | {"targets": _rows_of(each.targets, rows)} for each in audit.findings],
        "outputs": [
            {
                "label": one_line(output.label),
                "targets": _rows_of(output.targets, rows),
                "score": _score(Score.of([output])),
                "matched": (output.matched_lines, output.code_lines),
                "stretches": list(_stretches(output)),
            }
            for output in audit.outputs
        ],
    }


def _stretches(output: OutputAudit) -> Iterator[tuple[str, str]]:
    """Lines of one colour. An element for each line would make a large output too slow to open."""
    for style, rows in groupby(_lines(output), key=lambda row: row[0]):
        yield style, visible("\n".join(text for _, text in rows))


def _lines(output: OutputAudit) -> Iterator[tuple[str, str]]:
    survivors = {survivor.mutation.line: survivor.mutation for survivor in output.survivors}
    for at, (guard, text) in enumerate(output.listing):
        yield guard, text.rstrip("\r")
        if mutation := survivors.get(at):
            yield "survivor", "  (the line above, dropped)" if mutation.after is None else mutation.after
