"""Reads the old checks of each function, for the names of their variables."""

import re
from collections.abc import Iterable

from litcheck_update.drafting.coverage import unquote
from litcheck_update.drafting.text import as_text
from litcheck_update.testfile.check_lines import any_check

_LABEL = re.compile(r'(?:define\s[^@]*)?@"?([\w.$-]+)"?\s*\(')
_ANY_LABEL = re.compile(r'(?:define [^@]*)?@("[^"]*"|[\w.$-]+)')


class OldChecks:
    def __init__(self, lines: Iterable[str], only: str | None, *, every_label: bool) -> None:
        """LLVM's script reads only some shapes of label; the functions under others get fresh names."""
        self._texts: dict[tuple[str, str], list[str]] = {}
        prefix, texts = None, list[str]()
        for line in lines:
            check = any_check(line) if line.lstrip().startswith(";") else None
            if check and check.suffix == "LABEL":
                label = _ANY_LABEL.match(as_text(check.text)) if every_label else _LABEL.match(check.text)
                prefix, texts = None, []
                if label and only in (None, unquote(label[1])):
                    prefix = check.prefix
                    self._texts[prefix, unquote(label[1])] = texts
            elif not check or check.prefix != prefix:
                prefix = None
            elif check.suffix != "SAME":
                texts.append(check.text)

    def of(self, prefixes: Iterable[str], function: str) -> list[str]:
        """Under the first of the prefixes that has any."""
        return next(filter(None, (self._texts.get((prefix, function)) for prefix in prefixes)), [])
