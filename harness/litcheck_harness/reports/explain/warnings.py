"""What a tool said on the side, which is often why its output changed."""

import re
from collections.abc import Iterable

from litcheck_harness.execution.transcript import LineRecord
from litcheck_harness.shell.checkers import is_checker

_WARNING = re.compile(rb"^.{0,300}(?:\bwarning: |\bWARNING: | is not a recognized ).*", re.MULTILINE)
_MOST_WARNINGS = 5
_MOST_BYTES = 1 << 16


def tool_warnings(records: Iterable[LineRecord]) -> list[str]:
    """The first few on standard error. Those that went to FileCheck are part of the output."""
    warnings: dict[str, None] = {}
    for record in records:
        for command in record.commands:
            if command.argv and not is_checker(command.argv[0]):
                for warning in _WARNING.findall(command.stderr[:_MOST_BYTES]):
                    warnings[warning.decode(errors="replace").strip()] = None
    return list(warnings)[:_MOST_WARNINGS]
