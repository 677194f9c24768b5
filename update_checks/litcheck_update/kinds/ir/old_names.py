"""Gives the variables of a function's new checks the names that its old checks had."""

import re
from collections.abc import Callable, Iterable, Sequence

from litcheck_harness.reading.checks import CheckReader
from litcheck_update.generators.preset import Quirks
from litcheck_update.generators.renaming import Shape, final_names, same_but_for_names, shape_of
from litcheck_update.generators.text import as_text
from litcheck_update.kinds.llvm.names import unquote
from litcheck_update.testfile.options import NEWER_SCRIPTS

IsFixed = Callable[[str], bool]

_LABEL = re.compile(r'(?:define [^@]*)?@("[^"]*"|[\w.$-]+)')
_VARIABLE = re.compile(r"\[\[([A-Z0-9_]+)(?::(?:[^][]|\[\^ ,\(\)\])+)?\]\]")
_UPSTREAM_LABEL = re.compile(r'(?:define\s[^@]*)?@"?([\w.$-]+)"?\s*\(')
_UPSTREAM_VARIABLE = re.compile(r"\[\[([A-Z0-9_]+)(?::[^]]+)?\]\]")
_BLOCK_MARKS = re.compile(r"label %(?=\[\[)|(?:^|(?<=\]\]))(\[\[[^]]+\]\]):")


class OldChecks:
    """The checks of each function's body, by prefix."""

    def __init__(self, lines: Iterable[str], reader: CheckReader, quirks: Quirks) -> None:
        self._texts: dict[tuple[str, str], list[str]] = {}
        prefix = None
        texts: list[str] = []
        for line in lines:
            check = reader.read(line)
            if check and check.suffix == "LABEL":
                prefix, texts = None, []
                if name := _labelled_function(check.text, quirks):
                    prefix = check.prefix
                    self._texts[prefix, name] = texts
            elif not check or check.prefix != prefix:
                prefix = None
            elif check.suffix != "SAME":
                texts.append(check.text)

    def of(self, prefixes: Iterable[str], function: str) -> list[str]:
        """Under the first of the prefixes that has any."""
        for prefix in prefixes:
            if texts := self._texts.get((prefix, function)):
                return texts
        return []


def _labelled_function(label: str, quirks: Quirks) -> str | None:
    if quirks.places_by_patterns:
        # The functions under other shapes of label get fresh names.
        found = _UPSTREAM_LABEL.match(label)
        return found and found[1]
    found = _LABEL.match(as_text(label))
    return found and unquote(found[1])


def old_names(old: Sequence[str], new: Sequence[str], is_fixed: IsFixed) -> dict[str, str]:
    """From the name of a variable in the new checks to the one that it should have."""
    before, after = _stripped(old), _stripped(new)
    if before == after:
        return {}
    old_shapes, new_shapes = _shapes(before, _VARIABLE), _shapes(after, _VARIABLE)
    return same_but_for_names(old_shapes, new_shapes, is_fixed) or final_names(old_shapes, new_shapes, is_fixed)


def old_names_as_upstream(
    old: Sequence[str], new: Sequence[str], lines: Sequence[Shape], is_fixed: IsFixed, version: int
) -> dict[str, str]:
    """LLVM's script compares the old checks with `lines` that are not yet checks, so some never equal themselves.

    It can therefore rename variables at every run. Checks that have not changed keep their names here.
    """
    before, after = _stripped(old), _stripped(new)
    if before == after:
        return {}
    if len(before) == len(after):
        same = same_but_for_names(_shapes(before, _UPSTREAM_VARIABLE), _shapes(after, _UPSTREAM_VARIABLE), is_fixed)
        if same:
            return same
    if version >= NEWER_SCRIPTS:
        old = [_BLOCK_MARKS.sub(r"\1", check) for check in old]
    return final_names(_shapes(old, _UPSTREAM_VARIABLE), lines, is_fixed)


def _stripped(checks: Sequence[str]) -> list[str]:
    return [check.strip() for check in checks if check.strip()]


def _shapes(checks: Sequence[str], variable: re.Pattern[str]) -> list[Shape]:
    return [shape_of(check, variable) for check in checks]
