"""The report of llvm-mca."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from litcheck_harness.reading.checks import CheckLine, CheckReader
from litcheck_harness.reading.language import Extent
from litcheck_update.generators.preset import Preset
from litcheck_update.kinds.kind import Kind
from litcheck_update.kinds.llvm.flags import COMMON_FLAGS
from litcheck_update.kinds.mca.generator import McaGenerator
from litcheck_update.kinds.mca.report import ViewNames, views
from litcheck_update.kinds.script import UpstreamScript
from litcheck_update.testfile.flags import Switch

_HEADING = re.compile(
    r"^(?:Iterations: +\d+\nInstructions: |Instruction Info:$|Resources:\n\[0|Timeline view:$|\[\d+\] Code Region\b)",
    re.MULTILINE,
)
_SCRIPT_FLAGS = (
    Switch("-w", "no_warnings", "print no warnings"),
    Switch("-Werror", "warnings_fail", "write nothing where there is a warning, and fail"),
    *COMMON_FLAGS,
)


class McaKind(Kind):
    name = "mca"
    script = UpstreamScript(
        "update_mca_test_checks.py",
        "llvm-mca",
        ("--llvm-mca-binary",),
        takes_pipelines=False,
        other_flags=_SCRIPT_FLAGS,
    )
    generator = script.generator
    generator_type = McaGenerator
    presets = (Preset.UPSTREAM, Preset.SAFE)
    flags = ()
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


KIND = McaKind()
