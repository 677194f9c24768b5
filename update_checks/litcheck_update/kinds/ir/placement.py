"""Lays out a test of IR, which is also indented anew, and whose checks of globals stand between functions."""

import re

from litcheck_harness.reading.checks import CheckLine
from litcheck_update.kinds.ir.flags import checked_globals
from litcheck_update.kinds.llvm.names import METADATA, section_checked_by
from litcheck_update.kinds.llvm.placement import DefineWalk

_SWITCH_CASE = re.compile(r"i\d+ \d+, label %\S")


class IrWalk(DefineWalk):
    _dropped_previous = False

    def goes_though_disabled(self, text: str, check: CheckLine | None) -> bool:
        """The last global checks are written at the file's end even if that is disabled, and must go from there."""
        if self.by_patterns:
            return False
        self.in_generated_run = text == ";." or (self.in_generated_run and check is not None)
        return self.in_generated_run or bool(check and check.text.startswith("[[") and self._is_regenerated(check))

    def goes_between_functions(self, line: str, check: CheckLine | None) -> bool:
        if not self.by_patterns:
            return self.in_generated_run or bool(check and self._is_regenerated(check))
        # LLVM's script drops a check that may be of a global, and every check that directly follows it.
        may_be_of_global = bool(check) and ("@" in line or "[[" in line or self._dropped_previous)
        self._dropped_previous = may_be_of_global or line.lstrip() == ";."
        return self._dropped_previous

    def indented(self, line: str) -> str:
        text = line.lstrip()
        if len(text) == len(line):
            return line
        is_deeper = text.startswith("#dbg_") or (self.source.options.version >= 7 and _SWITCH_CASE.match(text))
        return ("    " if is_deeper else "  ") + text

    def _is_regenerated(self, check: CheckLine) -> bool:
        section = section_checked_by(check.text)
        if check.suffix or not section:
            return False
        checked = checked_globals(self.source.final_options)
        return checked == "all" or (checked == "smart" and section == METADATA)
