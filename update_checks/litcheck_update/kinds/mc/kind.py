"""What llvm-mc makes of each line of assembly, or of bytes."""

import os
import re
from collections.abc import Collection, Iterator, Sequence

from litcheck_harness.reading.checks import CheckLine, CheckReader
from litcheck_update.generators.task import Run
from litcheck_update.kinds.assembly.generator import DEFAULT_MARCH
from litcheck_update.kinds.kind import ScriptKind
from litcheck_update.kinds.llvm.flags import COMMON_FLAGS, TOOL
from litcheck_update.kinds.mc.generator import SORT, UNIQUE, McGenerator
from litcheck_update.kinds.mc.lines import TEMPLATE, is_test_line
from litcheck_update.kinds.mc.upstream import ShimMcGenerator, UpstreamMcGenerator
from litcheck_update.testfile.options import Options
from litcheck_update.testfile.source import Source

_PRINTS_NO_LINES = re.compile(r"--?(?:filetype=obj|as-lex)")


class Mc(ScriptKind):
    name = "mc"
    generator = "utils/update_mc_test_checks.py"
    tool = "llvm-mc"
    flags = (TOOL, DEFAULT_MARCH, UNIQUE, SORT, *COMMON_FLAGS)
    writers = (UpstreamMcGenerator, McGenerator)
    shim_writer = ShimMcGenerator
    shim_reads_later_flags_early = False

    def recognises(self, output: str) -> bool:
        """It looks like any assembly. Only the command tells."""
        return False

    def claims(self, run: Run) -> bool:
        is_last = _program(run.tool) == self.tool and not any(map(_PRINTS_NO_LINES.fullmatch, run.tool))
        return is_last and self.takes(run, Options())

    def takes(self, run: Run, options: Options) -> bool:
        return not run.negated and any(_program(argv) in self.tools(options) for argv in run.pipeline[:1])

    def tools(self, options: Options) -> list[str]:
        return [self.tool, *filter(None, [options.tool])]

    def comment_leader(self, path: str, lines: Sequence[str]) -> str:
        """The assembler takes `//` for a comment on every target, and the disassembler only `#`."""
        first = next((line for line in lines if "RUN:" in line), "")
        return "#" if path.endswith(".txt") or "-disassemble" in first.partition("|")[0] else "//"

    def rearranges(self, source: Source) -> bool:
        return bool(source.final_options[UNIQUE] or source.final_options[SORT]) or TEMPLATE in source.lines

    def could_write(self, check: CheckLine, previous: CheckLine | None, options: Options) -> bool:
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

    def shim_command(self, written: str) -> str:
        return written.replace("%extract-encodings", "sed -n 's/.*encoding://p'")

    def shim_tool_in(self, commands: Sequence[str]) -> str:
        return commands[0].removeprefix("not ").lstrip().partition(" ")[0]


def _program(argv: Sequence[str]) -> str:
    return re.sub(r"(?:-\d+)?(?:\.exe)?\Z", "", os.path.basename(argv[0])) if argv else ""


KIND = Mc()
