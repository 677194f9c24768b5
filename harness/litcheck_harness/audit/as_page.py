"""An audit as one self-contained page, with each output coloured as a coverage report is."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import jinja2

from litcheck_harness.audit.results import Audit, OutputAudit, Score
from litcheck_harness.audit.summary import Summary
from litcheck_harness.printable import visible


@dataclass(frozen=True)
class _Stretch:
    """Lines of one colour. An element for each line would make a large suite's page too slow to open."""

    style: str
    numbers: str
    text: str


def render_page(summary: Summary) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("litcheck_harness.audit", "."),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    tests = sorted(summary.audited, key=lambda test: _urgency(test[1]))
    page = templates.get_template("page.html").render(
        summary=summary, tests=tests, score=Score.of, stretches=_stretches
    )
    return visible(page)


def _urgency(audit: Audit) -> tuple[bool, float]:
    percent = Score.of(audit.outputs).percent
    return not any(finding.kind.level == "error" for finding in audit.findings), 100 if percent is None else percent


def _stretches(output: OutputAudit) -> Iterator[_Stretch]:
    for style, group in groupby(_rows(output), key=lambda row: row[0]):
        _, numbers, texts = zip(*group, strict=True)
        yield _Stretch(style, "\n".join(numbers), "\n".join(texts))


def _rows(output: OutputAudit) -> Iterator[tuple[str, str, str]]:
    survivors = {survivor.mutation.line: survivor.mutation for survivor in output.survivors}
    for at, (guard, text) in enumerate(output.listing):
        yield guard, str(at + 1), text.rstrip("\r")
        if mutation := survivors.get(at):
            yield "survivor", "unnoticed", "  (the line above, dropped)" if mutation.after is None else mutation.after
