"""Fills a page's template, with the style and the scripts inside it."""

import base64
import hashlib
from collections.abc import Mapping, Sequence
from importlib.resources import files

import jinja2

from litcheck_harness.printable import one_line
from litcheck_harness.reports.diagnostic import MAX_ROWS

_SHARED_SCRIPTS = ("parts.js", "view.js", "list.js")
MAX_ROWS_OF_ALL_DIFFS = 150_000
_LEAST_ROWS_OF_A_DIFF = 10


def fill_page(
    module: str, verdict: str, *, is_good: bool, facts: Sequence[str], notes: Sequence[str], data: Mapping[str, object]
) -> str:
    """The page's own `.html` and `.js` lie beside that module, under its name.

    `facts` and `notes` stand below the verdict, and the script gets `data`.
    """
    package, _, name = module.rpartition(".")
    environment = jinja2.Environment(loader=jinja2.FunctionLoader(_read), autoescape=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    script = "".join([*map(_read, _SHARED_SCRIPTS), _read(f"{name}.js", package)])
    return environment.from_string(_read(f"{name}.html", package)).render(
        verdict=verdict,
        is_good=is_good,
        facts=map(one_line, facts),
        notes=map(one_line, notes),
        data=data,
        style=_read("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def rows_of_each(lengths: Sequence[int]) -> int:
    """The most rows of one diff that keep a page, with diffs of these lengths, quick to open."""
    limit = MAX_ROWS
    while limit > _LEAST_ROWS_OF_A_DIFF and sum(min(length, limit) for length in lengths) > MAX_ROWS_OF_ALL_DIFFS:
        limit = max(limit // 2, _LEAST_ROWS_OF_A_DIFF)
    return limit


def _read(name: str, package: str = __package__) -> str:
    return files(package).joinpath(name).read_text("utf-8")
