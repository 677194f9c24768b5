"""MLIR, from `mlir-opt` or any tool like it."""

import re
from collections.abc import Collection, Iterator, Sequence

from litcheck_harness.reading.checks import CheckLine, CheckReader
from litcheck_harness.reading.language import LOCAL_NAME, Extent, first_line, line_after
from litcheck_update.generators.text import is_printed
from litcheck_update.kinds.kind import Kind
from litcheck_update.kinds.mlir.generator import MlirGenerator
from litcheck_update.kinds.mlir.units import function_in, read_checks
from litcheck_update.testfile.flags import FILTERS, FUNCTION, RESET_NAMES, SWITCHES
from litcheck_update.testfile.options import UpdateOptions

_OPERATION = re.compile(r'^(?:(?:builtin\.)?module\b.*\{|"builtin\.module"\()', re.MULTILINE)
_OPENING = re.compile(r'^([ \t]*)[\w."]*func\b.*\{[ \t]*(?://.*)?$', re.MULTILINE)


class MlirKind(Kind):
    name = "mlir"
    generator = "litcheck update --kind=mlir"
    flags = (FUNCTION, RESET_NAMES, *FILTERS, *SWITCHES)
    generator_type = MlirGenerator
    shares_output = True
    sigil = "@"
    local_name = re.compile(rf"{LOCAL_NAME}|\^bb\d+")

    def recognises(self, output: str) -> bool:
        return is_printed(_OPERATION, output)

    def find_functions(self, text: str, defined: Collection[str]) -> Iterator[Extent]:
        for opening in _OPENING.finditer(text):
            if (name := function_in(opening[0])) is not None:
                closing = re.compile(rf"^[ \t]{{0,{len(opening[1])}}}\}}", re.MULTILINE)
                end = first_line(closing, text, opening.end(), len(text))
                yield Extent(name, opening.start(), line_after(text, opening.end()), end, line_after(text, end))

    def defined_in(self, lines: Sequence[str]) -> Collection[str]:
        return set(filter(None, map(function_in, lines)))

    def instruction(self, line: str) -> str:
        return line.partition("//")[0]

    def checks_by_function(
        self, lines: Sequence[str], reader: CheckReader, printed: Collection[str]
    ) -> Iterator[tuple[int, CheckLine, str | None]]:
        read = enumerate(read_checks(lines, reader, splits=True))
        return ((at, check, unit) for at, (_, check, unit) in read if check)

    def could_write(self, check: CheckLine, previous: CheckLine | None, options: UpdateOptions) -> bool:
        is_in_place = bool(check.suffix) or previous is None or options.filtered
        return is_in_place and super().could_write(check, previous, options)

    def is_about(self, checked: str | None, function: str) -> bool:
        return checked is not None and checked.partition(" in section ")[0] == function


KIND = MlirKind()
