"""The report of llvm-mca."""

import re
from argparse import Namespace
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from litcheck_harness.reading.checks import CheckLine, CheckReader
from litcheck_harness.reading.language import Extent
from litcheck_update.kinds.kind import ScriptKind
from litcheck_update.kinds.llvm.flags import COMMON_FLAGS
from litcheck_update.kinds.mca.generator import WARNING_FLAGS, McaGenerator, ShimMcaGenerator, UpstreamMcaGenerator
from litcheck_update.kinds.mca.report import ViewNames, views
from litcheck_update.testfile.flags import Flag

_HEADING = re.compile(
    r"^(?:Iterations: +\d+\nInstructions: |Instruction Info:$|Resources:\n\[0|Timeline view:$|\[\d+\] Code Region\b)",
    re.MULTILINE,
)


class Mca(ScriptKind):
    name = "mca"
    generator = "utils/update_mca_test_checks.py"
    tool = "llvm-mca"
    takes_pipelines = False
    flags: Sequence[Flag] = ()
    writers = (UpstreamMcaGenerator, McaGenerator)
    shim_writer = ShimMcaGenerator
    has_trailer = False
    heeds_later_flags = False
    names_function_in_body = True

    def recognises(self, output: str) -> bool:
        return _HEADING.search(output) is not None

    def comment_leader(self, path: str, lines: Sequence[str]) -> str:
        return "#"

    def find_functions(self, text: str, defined: Collection[str]) -> Iterable[Extent]:
        return views(text) if self.recognises(text) else ()

    def checks_by_function(
        self, lines: Sequence[str], reader: CheckReader, printed: Collection[str]
    ) -> Iterator[tuple[int, CheckLine, str | None]]:
        names = ViewNames()
        for at, check in enumerate(map(reader.read, lines)):
            if check:
                yield at, check, names.current if check.suffix not in ("", "LABEL") else names.enter(check.text)

    def shim_flags(self) -> Sequence[Flag]:
        return (*WARNING_FLAGS, *COMMON_FLAGS)

    def for_shim(self, flags: Namespace, output_of: Callable[[Sequence[str]], str | None]) -> ScriptKind:
        return _ShimMca()


class _ShimMca(Mca):
    flags = WARNING_FLAGS


KIND = Mca()
