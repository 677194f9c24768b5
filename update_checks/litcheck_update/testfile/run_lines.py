"""Edits the prefixes of a RUN line, and names new ones."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import count

from litcheck_harness.reading.comments import LIT_KEYWORDS
from litcheck_harness.shell.checkers import PREFIX_FLAG
from litcheck_harness.suite.script import RunLine

_CHECKER = re.compile(r"(?<![\w-])(?:FileCheck|filecheck)(?![\w-])(?: +%s(?!\S))?")
_PREFIX_FLAG = re.compile(rf"( *)(?<!\S){PREFIX_FLAG.pattern}(?![^\s|;&])")
_END_OF_COMMAND = re.compile(r"\s*(?:%\}\s*)?\Z")
_DIRECTIVES = ("NEXT", "SAME", "NOT", "DAG", "LABEL", "EMPTY", "COUNT", "RUN", "COM")


def set_prefixes(lines: list[str], run_line: RunLine, ordinal: int, old: Sequence[str], new: Sequence[str]) -> None:
    """For the FileCheck command with that position in the RUN line. The number of lines stays the same."""
    span = slice(run_line.line - 1, run_line.last_line)
    lines[span] = with_prefixes("\n".join(lines[span]), run_line, ordinal, old, new).split("\n")


def with_prefixes(text: str, run_line: RunLine, ordinal: int, old: Sequence[str], new: Sequence[str]) -> str:
    checkers = list(_CHECKER.finditer(text))[ordinal:]
    start = checkers[0].end() if checkers else 0
    flags = list(_PREFIX_FLAG.finditer(text, start, checkers[1].start() if checkers[1:] else len(text)))
    if flags and [prefix for flag in flags for prefix in flag["list"].split(",")] == list(old):
        for flag in reversed(flags):
            spelt = flag[1] + _flag(flag["dashes"], new) if flag is flags[0] else ""
            text = text[: flag.start()] + spelt + text[flag.end() :]
        return text
    # A substitution supplies some of the command, so it can only be added to.
    added = new if list(old) == ["CHECK"] and "check-prefix" not in run_line.text else [p for p in new if p not in old]
    end = _END_OF_COMMAND.search(text)
    goes_last = not checkers or (new[0] in old and list(old) != ["CHECK"] and not re.search(r"&&|\|\|", text[start:]))
    at = end.start() if goes_last and end else start
    return f"{text[:at]} {_flag('--', added)}{text[at:]}" if added else text


def _flag(dashes: str, prefixes: Sequence[str]) -> str:
    return f"{dashes}check-prefix{'es' if len(prefixes) > 1 else ''}={','.join(prefixes)}"


def as_prefix(text: str) -> str:
    return re.sub(r"[^A-Z0-9_]+", "-", text.upper()).strip("-_")


def free_prefix(wishes: Iterable[str], text: str, taken: Collection[str]) -> str:
    """The first that is valid and that nothing in the test's text would turn into a directive."""

    def is_free(name: str) -> bool:
        clashes = name in taken or name.rpartition("-")[2] in _DIRECTIVES or name.endswith(LIT_KEYWORDS)
        return not clashes and not re.search(rf"(?<![\w-]){re.escape(name)}(?:-(?:{'|'.join(_DIRECTIVES)})\S*)?:", text)

    names = [name for name in wishes if name[:1].isalpha()] or ["CHECK"]
    return next(filter(is_free, names), None) or next(filter(is_free, (f"{names[-1]}{n}" for n in count(2))))
