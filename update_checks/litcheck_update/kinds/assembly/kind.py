"""The assembly of any target."""

import re
from collections.abc import Collection, Iterable, Sequence

from litcheck_harness.reading.language import Extent
from litcheck_update.kinds.assembly.generator import DEFAULT_MARCH, AssemblyGenerator, StrictAssemblyGenerator
from litcheck_update.kinds.assembly.registers import without_registers
from litcheck_update.kinds.assembly.scrub import SCRUB_FLAGS
from litcheck_update.kinds.assembly.symbols import extents
from litcheck_update.kinds.assembly.upstream import ShimAssemblyGenerator, UpstreamAssemblyGenerator
from litcheck_update.kinds.llvm.base import LlvmKind
from litcheck_update.kinds.llvm.flags import COMMON_FLAGS, TOOL
from litcheck_update.testfile.flags import FUNCTION
from litcheck_update.testfile.options import Options
from litcheck_update.testfile.script_commands import with_first_branches

_SIGN_OF_ASSEMBLY = re.compile(r"^\t\.[a-z]|^\.version |OpFunctionEnd|^Selected selection DAG", re.MULTILINE)
# On Arm, `#` starts a number. As a comment it is followed by a space.
_COMMENT = re.compile(r";|//|(?<!\S)(?:#+|@)(?=\s|$|[A-Z]{3})")


class Assembly(LlvmKind):
    name = "assembly"
    generator = "utils/update_llc_test_checks.py"
    tool = "llc"
    flags = (FUNCTION, *SCRUB_FLAGS, TOOL, DEFAULT_MARCH, *COMMON_FLAGS)
    writers = (UpstreamAssemblyGenerator, AssemblyGenerator, StrictAssemblyGenerator)
    shim_writer = ShimAssemblyGenerator
    value = re.compile(r"(?<![\w.])(?P<sort>%[xyz]mm|%|[a-z](?=\d{1,3}\b))\w+")

    def recognises(self, output: str) -> bool:
        return _SIGN_OF_ASSEMBLY.search(output) is not None

    def find_functions(self, text: str, defined: Collection[str]) -> Iterable[Extent]:
        return extents(text, defined) if self.recognises(text) else ()

    def without_names(self, lines: Sequence[str]) -> list[str]:
        return without_registers(super().without_names(lines))

    def instruction(self, line: str) -> str:
        return "" if line.lstrip().startswith(".") else _COMMENT.split(line, 1)[0]

    def shim_command(self, written: str) -> str:
        return with_first_branches(written)

    def tools(self, options: Options) -> list[str]:
        return [self.tool, options.tool or self.tool]


KIND = Assembly()
