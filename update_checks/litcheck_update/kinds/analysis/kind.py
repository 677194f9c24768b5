"""What the `print<...>` passes of `opt` write."""

import re
from collections.abc import Collection, Iterable

from litcheck_harness.reading.language import LOCAL_NAME, Extent
from litcheck_update.generators.preset import Preset
from litcheck_update.generators.task import Run
from litcheck_update.kinds.analysis.functions import HEADING, extents
from litcheck_update.kinds.analysis.generator import AnalysisGenerator
from litcheck_update.kinds.kind import Kind
from litcheck_update.kinds.llvm.flags import COMMON_FLAGS
from litcheck_update.kinds.script import UpstreamScript
from litcheck_update.testfile.flags import FUNCTION
from litcheck_update.testfile.options import NEWER_SCRIPTS, UpdateOptions


class AnalysisKind(Kind):
    name = "analysis"
    script = UpstreamScript("update_analyze_test_checks.py", "opt", ("--opt-binary",))
    generator = script.generator
    generator_type = AnalysisGenerator
    presets = (Preset.UPSTREAM, Preset.SAFE)
    flags = (FUNCTION, *COMMON_FLAGS)
    tests_are_llvm = True
    ignored_leaders = (";",)
    names_function_in_body = True
    local_name = re.compile(LOCAL_NAME)

    def recognises(self, output: str) -> bool:
        return HEADING.search(output) is not None

    def find_functions(self, text: str, defined: Collection[str]) -> Iterable[Extent]:
        return extents(text, defined) if defined else ()

    def takes(self, run: Run, options: UpdateOptions) -> bool:
        """LLVM 21's script let no other command feed `opt`."""
        return super().takes(run, options) and (len(run.piped_from) == 1 or options.version >= NEWER_SCRIPTS)


KIND = AnalysisKind()
