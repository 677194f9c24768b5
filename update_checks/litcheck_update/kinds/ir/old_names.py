"""Reads the old checks of each function, for the names of their variables."""

import re
from collections.abc import Callable, Iterable

from litcheck_harness.reading.checks import CheckReader
from litcheck_update.generators.text import as_text
from litcheck_update.kinds.llvm.names import unquote

_LABEL = re.compile(r'(?:define [^@]*)?@("[^"]*"|[\w.$-]+)')


def labelled_function(label: str) -> str | None:
    found = _LABEL.match(as_text(label))
    return found and unquote(found[1])


class OldChecks:
    def __init__(self, lines: Iterable[str], reader: CheckReader, function_of: Callable[[str], str | None]) -> None:
        self._texts: dict[tuple[str, str], list[str]] = {}
        prefix, texts = None, list[str]()
        for line in lines:
            check = reader.read(line)
            if check and check.suffix == "LABEL":
                prefix, texts = None, []
                if name := function_of(check.text):
                    prefix = check.prefix
                    self._texts[prefix, name] = texts
            elif not check or check.prefix != prefix:
                prefix = None
            elif check.suffix != "SAME":
                texts.append(check.text)

    def of(self, prefixes: Iterable[str], function: str) -> list[str]:
        """Under the first of the prefixes that has any."""
        return next(filter(None, (self._texts.get((prefix, function)) for prefix in prefixes)), [])
