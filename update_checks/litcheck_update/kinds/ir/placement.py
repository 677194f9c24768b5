"""Lays out a test of IR, which is also indented anew, and whose checks of globals stand between functions."""

import re

from litcheck_harness.reading.checks import CheckLine
from litcheck_update.kinds.ir.flags import checked_globals
from litcheck_update.kinds.llvm.names import METADATA, section_checked_by
from litcheck_update.kinds.llvm.placement import DefineWalk, Region, UpstreamWalk

_SWITCH_CASE = re.compile(r"i\d+ \d+, label %\S")


class IrWalk(DefineWalk):
    def goes_though_disabled(self, text: str, check: CheckLine | None) -> bool:
        """The last global checks are written at the file's end even if that is disabled, and must go from there."""
        self.in_generated_run = text == ";." or (self.in_generated_run and check is not None)
        return self.in_generated_run or bool(check and check.text[:2] == "[[" and self._is_regenerated(check))

    def goes_between_functions(self, line: str, text: str, check: CheckLine | None) -> bool:
        return self.in_generated_run or bool(check and self._is_regenerated(check))

    def indented(self, line: str, text: str) -> str:
        if len(text) == len(line):
            return line
        deeper = text.startswith("#dbg_") or (self.source.options.version >= 7 and _SWITCH_CASE.match(text))
        return ("    " if deeper else "  ") + text

    def _is_regenerated(self, check: CheckLine) -> bool:
        checked = "none" if check.suffix else checked_globals(self.source.final_options)
        section = section_checked_by(check.text)
        return bool(section) and (checked == "all" or (checked == "smart" and section == METADATA))


class UpstreamIrWalk(UpstreamWalk, IrWalk):
    _dropped_previous = False

    def goes_between_functions(self, line: str, text: str, check: CheckLine | None) -> bool:
        is_dropped = bool(check) and ("@" in line or "[[" in line or self._dropped_previous)
        if is_dropped and not self.in_generated_run:
            self.layout.dropped.append(line)
        self._dropped_previous = is_dropped or text == ";."
        return self._dropped_previous


class ShimIrWalk(UpstreamIrWalk):
    unselected = Region.OUTSIDE
