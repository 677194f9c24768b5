"""The IR that clang prints for a test in C, C++ and their kin."""

import re
from collections.abc import Collection, Iterator, Sequence

from litcheck_harness.reading.checks import CheckLine, CheckReader
from litcheck_update.generators.preset import Preset
from litcheck_update.generators.task import Run
from litcheck_update.kinds.clang.flags import FLAGS, SHIM_FLAGS
from litcheck_update.kinds.clang.functions import clang_command
from litcheck_update.kinds.clang.generator import LEADER, ClangGenerator
from litcheck_update.kinds.clang.source_text import heads
from litcheck_update.kinds.ir.kind import KIND as IR
from litcheck_update.kinds.kind import Kind
from litcheck_update.kinds.llvm import names
from litcheck_update.kinds.script import UpstreamScript
from litcheck_update.testfile.options import UpdateOptions


class ClangKind(Kind):
    """It leaves the reading of output to the kind of IR, which has the same."""

    name = "clang"
    script = UpstreamScript("update_cc_test_checks.py", "clang", ("--clang",), other_flags=SHIM_FLAGS)
    generator = script.generator
    generator_type = ClangGenerator
    presets = tuple(Preset)
    flags = FLAGS
    shares_output = True
    sigil = IR.sigil
    local_name = IR.local_name
    has_loose_bodies = IR.has_loose_bodies

    def recognises(self, output: str) -> bool:
        return IR.recognises(output)

    def claims(self, run: Run) -> bool:
        return bool(clang_command(run)) and not run.test_path.endswith(".ll") and self.recognises(run.output)

    def takes(self, run: Run, options: UpdateOptions) -> bool:
        return not run.negated and bool(clang_command(run)) and self.recognises(run.output)

    def instruction(self, line: str) -> str:
        return IR.instruction(line)

    def without_names(self, lines: Sequence[str]) -> list[str]:
        return IR.without_names(lines)

    def operation(self, code: str) -> str:
        return IR.operation(code)

    def comment_leader(self, path: str, lines: Sequence[str]) -> str:
        return LEADER

    def defined_in(self, lines: Sequence[str]) -> Collection[str]:
        return {head.name for head in heads("\n".join(lines))}

    def is_about(self, checked: str | None, function: str) -> bool:
        """By its name in the source, which stands for all its overloads."""
        name = re.escape(function.rpartition("::")[2])
        mangled = rf"_Z(?:L?{len(name)}{name}|N.*{len(name)}{name}[EIB])|\?{name}@"
        return checked is not None and (checked == function or re.match(mangled, checked) is not None)

    def could_label_a_function(self, label: str) -> bool:
        """Also one that only the output has, such as a resolver."""
        return label.startswith("define ") and names.is_function_label(label)

    def checks_by_function(
        self, lines: Sequence[str], reader: CheckReader, printed: Collection[str]
    ) -> Iterator[tuple[int, CheckLine, str | None]]:
        """Only labels tell. A brace of the source ends no function of the IR."""
        return names.checks_by_function([line if reader.read(line) else "" for line in lines], reader, printed)


KIND = ClangKind()
