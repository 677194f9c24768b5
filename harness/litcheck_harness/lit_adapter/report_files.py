"""Report files in lit's manner, so that its flags for them apply."""

import io
from collections.abc import Callable
from typing import Any, TextIO

import lit.reports

from litcheck_harness.lit_adapter.patches import replaced
from litcheck_harness.printable import visible


class XunitReport(lit.reports.XunitReport):  # type: ignore[misc]
    """lit's own is not well-formed if a name has a control character, or if dropping one from output joins `]]>`."""

    def _write_results_to_file(self, tests: list[Any], elapsed: float, file: TextIO) -> None:
        document = io.StringIO()
        with replaced(lit.reports, "remove_invalid_xml_chars", str):
            super()._write_results_to_file(tests, elapsed, document)
        file.write(visible(document.getvalue()))


class RenderedReport(lit.reports.Report):  # type: ignore[misc]
    def __init__(self, path: str, render: Callable[[list[Any]], str]) -> None:
        """`render` is given lit's tests."""
        super().__init__(path)
        self._render = render

    def _write_results_to_file(self, tests: list[Any], elapsed: float, file: TextIO) -> None:
        file.write(self._render(tests))
