"""The checks of one function as lines of output, and the diff between two sets of them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from litcheck_harness.causes.diff import hunks
from litcheck_harness.reading.checks import CheckLine
from litcheck_harness.reading.language import VARIABLE

_CONTEXT = 2
_VARIABLE = re.compile(VARIABLE)
_SPELT_OUT = ("NOT", "DAG", "COUNT")


class CheckedText(NamedTuple):
    """What the checks ask of one line of output. A `-SAME` check continues the line."""

    suffix: str
    full: str
    short: str
    """Without the regexes of its variables."""


def checked_texts(checks: Sequence[CheckLine]) -> list[CheckedText]:
    texts: list[CheckedText] = []
    for check in checks:
        suffix, full = check.suffix, " ".join(check.text.split())
        if suffix == "SAME" and texts:
            suffix, start, _ = texts.pop()
            full = start + full if start.endswith("(") or full.startswith("(") else f"{start} {full}"
        short = _VARIABLE.sub(_without_regex, full) if "[[" in full else full
        texts.append(CheckedText(suffix, full, f"{suffix}: {short}" if suffix in _SPELT_OUT else short))
    return texts


def _without_regex(variable: re.Match[str]) -> str:
    """The regex of a label may hold its colon."""
    name, _, regex = variable[0].removesuffix("]]").partition(":")
    return f"{name}]]:" if regex.endswith(":") else f"{name}]]"


def diff_of_checks(old: Sequence[CheckedText], new: Sequence[CheckedText]) -> tuple[str, ...]:
    """A line is context only if its check is the same in every respect."""
    lines: list[str] = []
    done = 0
    for gone, come in hunks(old, new):
        between = [f" {text.short}" for text in new[done : come.start]]
        if not lines:
            between = between[-_CONTEXT:]
        elif len(between) > 2 * _CONTEXT + 1:
            between[_CONTEXT:-_CONTEXT] = ["@"]
        lines += between
        lines += _changed_lines(old[gone.start : gone.stop], new[come.start : come.stop])
        done = come.stop
    if lines:
        lines += [f" {text.short}" for text in new[done : done + _CONTEXT]]
    return tuple(lines)


def _changed_lines(gone: Sequence[CheckedText], come: Sequence[CheckedText]) -> list[str]:
    """A check is given in full where its short form would not show what changed."""
    alike = {text.short for text in gone} & {text.short for text in come}
    lines = []
    for sign, side in (("-", gone), ("+", come)):
        for text in side:
            in_full = f"{text.suffix}: {text.full}" if text.suffix else text.full
            lines.append(sign + (in_full if text.short in alike else text.short))
    return lines
