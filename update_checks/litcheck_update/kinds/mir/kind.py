"""Machine IR, as `llc -run-pass` and `-stop-after` print it."""

import re
from collections.abc import Collection, Sequence

from litcheck_harness.reading.checks import CheckLine
from litcheck_harness.reading.language import LOCAL_NAME, Extent
from litcheck_update.generators.preset import Preset
from litcheck_update.kinds.kind import Kind
from litcheck_update.kinds.llvm.flags import COMMON_FLAGS
from litcheck_update.kinds.mir.functions import documents, dumps
from litcheck_update.kinds.mir.generator import FIXED_STACK, MirGenerator
from litcheck_update.kinds.script import UpstreamScript
from litcheck_update.testfile.flags import FUNCTION
from litcheck_update.testfile.options import UpdateOptions

_DOCUMENT = re.compile(r"^---\nname: *\S", re.MULTILINE)
_FIELD = re.compile(r"- |(?!liveins|successors|predecessors)\w+:(?:\s|\{\{|$)")
_COMMENT = re.compile(r";|/\*")


class MirKind(Kind):
    name = "mir"
    script = UpstreamScript("update_mir_test_checks.py", "llc", ("--llc-binary",), takes_pipelines=False)
    generator = script.generator
    generator_type = MirGenerator
    presets = tuple(Preset)
    flags = (FUNCTION, FIXED_STACK, *COMMON_FLAGS)
    tests_are_llvm = True
    ignored_leaders = (";",)
    stacks_notes = True
    has_trailer = False
    heeds_later_flags = False
    has_loose_bodies = True
    # Of `$vgpr3`, only the number.
    local_name = re.compile(rf"{LOCAL_NAME}|(?<=^bb\.)\d+|(?<=\$[a-z])\d+|(?<=[$_][sva]gpr)\d+|(?<=\$[xyz]mm)\d+")

    def recognises(self, output: str) -> bool:
        return _DOCUMENT.search(output) is not None

    def find_functions(self, text: str, defined: Collection[str]) -> list[Extent]:
        return sorted([*documents(text), *dumps(text)], key=lambda extent: extent.start)

    def operation(self, code: str) -> str:
        found = re.search(r"(?<![\w.$%:-])[a-z0-9]{0,2}[A-Z]\w*", code.partition(" = ")[2] or code)
        return found[0] if found else super().operation(code)

    def instruction(self, line: str) -> str:
        return _COMMENT.split(line, 1)[0]

    def could_skip_to(self, text: str, previous: CheckLine | None, options: UpdateOptions) -> bool:
        """LLVM's script used to write no `-NEXT` at all. Of the fields above the body it checks only the stack."""
        if _FIELD.match(text) and not options[FIXED_STACK]:
            return False
        return previous is not None and (previous.suffix != "NEXT" or options.filtered or options[FIXED_STACK])

    def could_be_block(self, checks: Sequence[CheckLine], options: UpdateOptions) -> bool:
        return len(checks) > 1


KIND = MirKind()
