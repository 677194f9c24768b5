"""Keeps the hand-written checks between the functions of a test that is being generated for the first time.

LLVM's IR script deletes most of them, now and at every later update, unless `UTC_ARGS: --disable` fences them off.
"""

import re
from collections.abc import Sequence
from itertools import groupby

from update_checks.drafting.coverage import defined_name, unquote
from update_checks.drafting.writer import Writer
from update_checks.testfile.note import ARGUMENTS

_FUNCTION = re.compile(r'@("[^"]*"|[\w.$-]+) *(?:\(|\{\{|$)')


def with_fences(lines: Sequence[str], writer: Writer) -> list[str]:
    doomed = set(writer.layout.dropped_between_functions)
    defined = set(filter(None, map(defined_name, lines)))
    fenced: list[str] = []
    for is_check, run in groupby(lines, key=lambda line: writer.own.read(line) is not None):
        checks = list(run)
        if (
            is_check
            and doomed.issuperset(line.rstrip() for line in checks[-1:])
            and not _are_replaced(checks, defined, writer)
        ):
            checks = [f"; {ARGUMENTS} --disable", *checks, f"; {ARGUMENTS} --enable"]
        fenced += checks
    return fenced


def _are_replaced(checks: Sequence[str], defined: set[str], writer: Writer) -> bool:
    """Whether generated checks will take their place."""
    named = {unquote(name) for line in checks if "-NOT:" not in line for name in _FUNCTION.findall(line)}
    return writer.options.checked_globals == "all" or bool(named & defined)
