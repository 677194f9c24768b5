"""What llvm-mc makes of each line of assembly, or of bytes."""

import re
from collections.abc import Collection, Iterator, Sequence

from litcheck_harness.reading.checks import CheckLine, CheckReader
from litcheck_harness.system.current import host
from litcheck_update.generators.preset import Preset
from litcheck_update.generators.task import Run
from litcheck_update.kinds.assembly.triples import DEFAULT_MARCH
from litcheck_update.kinds.kind import Kind
from litcheck_update.kinds.llvm.flags import COMMON_FLAGS, TOOL
from litcheck_update.kinds.mc.generator import SORT, UNIQUE, McGenerator
from litcheck_update.kinds.mc.lines import TEMPLATE, is_test_line
from litcheck_update.kinds.script import UpstreamScript
from litcheck_update.testfile.options import UpdateOptions
from litcheck_update.testfile.source import TestSource

_TOOL = "llvm-mc"
_PRINTS_NO_LINES = re.compile(r"--?(?:filetype=obj|as-lex)")


class McKind(Kind):
    name = "mc"
    script = UpstreamScript("update_mc_test_checks.py", _TOOL, ("--llvm-mc-binary",))
    generator = script.generator
    generator_type = McGenerator
    presets = (Preset.UPSTREAM, Preset.SAFE)
    flags = (TOOL, DEFAULT_MARCH, UNIQUE, SORT, *COMMON_FLAGS)

    def recognises(self, output: str) -> bool:
        """It looks like any assembly. Only the command tells."""
        return False

    def claims(self, run: Run) -> bool:
        return _program(run.tool) == _TOOL and self.takes(run, UpdateOptions())

    def takes(self, run: Run, options: UpdateOptions) -> bool:
        """What `llvm-objdump` makes of an object file belongs to no one line, so its checks are left as they are."""
        if run.negated or not run.pipeline:
            return False
        first = run.pipeline[0]
        return _program(first) in (_TOOL, options.tool) and not any(map(_PRINTS_NO_LINES.fullmatch, first))

    def comment_leader(self, path: str, lines: Sequence[str]) -> str:
        """The assembler takes `//` for a comment on every target, and the disassembler only `#`."""
        first = next((line for line in lines if "RUN:" in line), "")
        return "#" if path.endswith(".txt") or "-disassemble" in first.partition("|")[0] else "//"

    def rearranges(self, source: TestSource) -> bool:
        return bool(source.final_options[UNIQUE] or source.final_options[SORT]) or TEMPLATE in source.lines

    def could_write(self, check: CheckLine, previous: CheckLine | None, options: UpdateOptions) -> bool:
        follows_diagnostic = previous is not None and previous.text.startswith(":[[@LINE")
        return super().could_write(check, previous, options) and not (check.suffix and follows_diagnostic)

    def checks_by_function(
        self, lines: Sequence[str], reader: CheckReader, printed: Collection[str]
    ) -> Iterator[tuple[int, CheckLine, str | None]]:
        above = None
        for at, line in enumerate(lines):
            if check := reader.read(line):
                yield at, check, above
            elif is_test_line(line, "//") and is_test_line(line, "#"):
                above = line.strip()


def _program(argv: Sequence[str]) -> str:
    return re.sub(r"-\d+\Z", "", host.program_name(argv[0])) if argv else ""


KIND = McKind()
