"""Turns a diagnostic into text, JSON, the data of an HTML page, or an annotation for GitHub.

Users' text is made harmless here or in what carries it, so no command has to think of that.
"""

from collections.abc import Iterable, Iterator

from litcheck_harness.printable import one_line
from litcheck_harness.reports.annotations import Annotation
from litcheck_harness.reports.diagnostic import Diagnostic
from litcheck_harness.reports.layout import Line, plain, row_lines, short_path

_ROWS_IN_ANNOTATION = 40


def text_lines(diagnostics: Iterable[Diagnostic], *, with_level: bool = False) -> Iterator[Line]:
    """As a compiler prints them: `path:line: level: message [rule]`, and then the rows."""
    for diagnostic in diagnostics:
        place = short_path(diagnostic.path)
        if diagnostic.line:
            place += f":{diagnostic.line}"
        line: Line = [("faint", f"{one_line(place)}: ")]
        if with_level:
            line.append(("plain", f"{diagnostic.level}: "))
        line.append(("headline", one_line(headline(diagnostic))))
        if diagnostic.rule:
            line.append(("faint", f" [{diagnostic.rule}]"))
        yield line
        yield from row_lines(diagnostic.rows)


def headline(diagnostic: Diagnostic) -> str:
    """The message of a failure, after the prefixes and targets that fail: `[GCN: GFX8 (fiji)] @f differs`."""
    if diagnostic.rule:
        return diagnostic.message  # It names its RUN line itself.
    parts = [", ".join(names) for names in (diagnostic.prefixes, diagnostic.targets) if names]
    if not parts:
        return diagnostic.message
    return f"[{': '.join(parts)}] {diagnostic.message}"


def as_json(diagnostic: Diagnostic) -> dict[str, object]:
    """docs/lint.md lists the keys. More may be added, and none may change."""
    return {
        "kind": diagnostic.rule,
        "level": diagnostic.level,
        "line": diagnostic.line,
        "run_line": diagnostic.run_line,
        "targets": diagnostic.targets,
        "function": diagnostic.function,
        "message": diagnostic.message,
        "fix": diagnostic.fix._asdict() if diagnostic.fix else None,
    }


def as_html(diagnostic: Diagnostic) -> dict[str, object]:
    """What the script of a page gets. It puts each string into the page as text, never as markup."""
    return {
        "kind": diagnostic.rule,
        "level": diagnostic.level,
        "line": diagnostic.line,
        "function": diagnostic.function and one_line(diagnostic.function),
        "message": one_line(diagnostic.message),
        "targets": [one_line(target) for target in diagnostic.targets],
    }


def as_annotation(diagnostic: Diagnostic, title: str, below: Iterable[Line] = ()) -> Annotation:
    """GitHub's annotation, whose text ends with the lines `below`."""
    rows = list(row_lines(diagnostic.rows))
    if len(rows) > _ROWS_IN_ANNOTATION:
        rows[_ROWS_IN_ANNOTATION:] = [[("faint", "  ...")]]
    text = f"{headline(diagnostic)}\n{plain([*rows, *below])}".rstrip()
    if diagnostic.level == "error":
        return Annotation(diagnostic.path, diagnostic.line, title, text)
    return Annotation(diagnostic.path, diagnostic.line, title, text, "warning")
