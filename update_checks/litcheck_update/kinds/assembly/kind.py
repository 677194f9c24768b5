"""The assembly of any target."""

import re
from collections.abc import Collection, Iterable, Sequence

from litcheck_harness.reading.language import Extent
from litcheck_update.generators.preset import Preset
from litcheck_update.generators.task import Run
from litcheck_update.kinds.assembly.generator import AssemblyGenerator
from litcheck_update.kinds.assembly.registers import without_registers
from litcheck_update.kinds.assembly.scrub import SCRUB_FLAGS
from litcheck_update.kinds.assembly.symbols import extents
from litcheck_update.kinds.assembly.triples import DEFAULT_MARCH
from litcheck_update.kinds.kind import Kind
from litcheck_update.kinds.llvm.flags import COMMON_FLAGS, TOOL
from litcheck_update.kinds.script import UpstreamScript
from litcheck_update.testfile.flags import FUNCTION
from litcheck_update.testfile.options import UpdateOptions

_SIGN_OF_ASSEMBLY = re.compile(r"^\t\.[a-z]|^\.version |OpFunctionEnd|^Selected selection DAG", re.MULTILINE)
# On Arm, `#` starts a number. As a comment it is followed by a space.
_COMMENT = re.compile(r";|//|(?<!\S)(?:#+|@)(?=\s|$|[A-Z]{3})")


class AssemblyKind(Kind):
    name = "assembly"
    script = UpstreamScript("update_llc_test_checks.py", "llc", ("--llc-binary",))
    generator = script.generator
    generator_type = AssemblyGenerator
    presets = tuple(Preset)
    flags = (FUNCTION, *SCRUB_FLAGS, TOOL, DEFAULT_MARCH, *COMMON_FLAGS)
    tests_are_llvm = True
    ignored_leaders = (";",)
    value = re.compile(r"(?<![\w.])(?P<sort>%[xyz]mm|%|[a-z](?=\d{1,3}\b))\w+")

    def recognises(self, output: str) -> bool:
        return _SIGN_OF_ASSEMBLY.search(output) is not None

    def find_functions(self, text: str, defined: Collection[str]) -> Iterable[Extent]:
        return extents(text, defined) if self.recognises(text) else ()

    def without_names(self, lines: Sequence[str]) -> list[str]:
        return without_registers(super().without_names(lines))

    def instruction(self, line: str) -> str:
        return "" if line.lstrip().startswith(".") else _COMMENT.split(line, 1)[0]

    def takes(self, run: Run, options: UpdateOptions) -> bool:
        """Those of `llc` even if --tool names another."""
        return super().takes(run, options) or super().takes(run, UpdateOptions())


KIND = AssemblyKind()
