"""What the `print<...>` passes of `opt` write."""

import re
from collections.abc import Collection, Iterable

from litcheck_harness.reading.language import LOCAL_NAME, Extent
from litcheck_update.generators.style import NEWER_SCRIPTS
from litcheck_update.generators.task import Run
from litcheck_update.kinds.analysis.functions import HEADING, extents
from litcheck_update.kinds.analysis.generator import AnalysisGenerator
from litcheck_update.kinds.analysis.upstream import ShimAnalysisGenerator, UpstreamAnalysisGenerator
from litcheck_update.kinds.llvm.base import LlvmKind
from litcheck_update.kinds.llvm.flags import COMMON_FLAGS
from litcheck_update.testfile.flags import FUNCTION
from litcheck_update.testfile.options import Options
from litcheck_update.testfile.script_commands import with_first_branches


class Analysis(LlvmKind):
    name = "analysis"
    generator = "utils/update_analyze_test_checks.py"
    tool = "opt"
    flags = (FUNCTION, *COMMON_FLAGS)
    writers = (UpstreamAnalysisGenerator, AnalysisGenerator)
    names_function_in_body = True
    local_name = re.compile(LOCAL_NAME)
    shim_writer = ShimAnalysisGenerator
    shim_reads_later_flags_early = False

    def recognises(self, output: str) -> bool:
        return HEADING.search(output) is not None

    def find_functions(self, text: str, defined: Collection[str]) -> Iterable[Extent]:
        return extents(text, defined) if defined else ()

    def takes(self, run: Run, options: Options) -> bool:
        """LLVM 21's script let no other command feed `opt`."""
        return super().takes(run, options) and (len(run.piped_from) == 1 or options.version >= NEWER_SCRIPTS)

    def shim_command(self, written: str) -> str:
        return with_first_branches(written)

    def shim_complaint(self, binary: str, tool: str) -> str | None:
        return None if binary == "opt" else f"Unexpected opt name: {binary}"


KIND = Analysis()
