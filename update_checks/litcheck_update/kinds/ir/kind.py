"""LLVM IR."""

import re
from collections.abc import Collection, Iterable

from litcheck_harness.reading.checks import CheckLine
from litcheck_harness.reading.language import LOCAL_NAME, Extent
from litcheck_update.generators.preset import Preset
from litcheck_update.generators.text import is_printed
from litcheck_update.kinds.ir.flags import FLAGS
from litcheck_update.kinds.ir.functions import extents
from litcheck_update.kinds.ir.generator import IrGenerator
from litcheck_update.kinds.kind import Kind
from litcheck_update.kinds.script import UpstreamScript
from litcheck_update.testfile.options import UpdateOptions

_CALL = re.compile(r"\bcall [^@%]*(@llvm(?:\.[a-z_]+\b)+|@[\w.$]+)")
_BEFORE_COMMENT = re.compile(r'^(?:"[^"]*"|[^;])*+')
_SIGN_OF_IR = re.compile(r"^(?:; ModuleID = |define .*\{$)", re.MULTILINE)
_BLOCK_LABEL = re.compile(r'(?:[^\s"]+|"[^"]*"):(?:\]\])?(?: *;.*|\{\{.*)?|\[\[\S+:\S+\]\]')


class IrKind(Kind):
    name = "ir"
    script = UpstreamScript("update_test_checks.py", "opt", ("--opt-binary", "--tool-binary"))
    generator = script.generator
    generator_type = IrGenerator
    presets = tuple(Preset)
    flags = FLAGS
    tests_are_llvm = True
    ignored_leaders = (";",)
    sigil = "@"
    local_name = re.compile(rf"[#!]?(?:{LOCAL_NAME})|[#!]\d+\b|^[-\w.$]+(?=:)")
    has_loose_bodies = True

    def recognises(self, output: str) -> bool:
        return is_printed(_SIGN_OF_IR, output)

    def is_announced_by(self, output: str) -> bool:
        return output.startswith("; ModuleID = ")

    def find_functions(self, text: str, defined: Collection[str]) -> Iterable[Extent]:
        return extents(text)

    def instruction(self, line: str) -> str:
        if '"' in line:
            return "".join(_BEFORE_COMMENT.findall(line)[:1])
        return line.partition(";")[0]

    def could_skip_to(self, text: str, previous: CheckLine | None, options: UpdateOptions) -> bool:
        if text.removeprefix("; ").startswith(("Function Attrs:", "define ", "{{.*}}@")):
            return previous is None or "Function Attrs:" in previous.text
        return previous is not None and (options.filtered or _BLOCK_LABEL.fullmatch(text) is not None)

    def operation(self, code: str) -> str:
        call = _CALL.search(code)
        return f"call {call[1]}" if call else super().operation(code)

    def is_constant(self, code: str, at: int) -> bool:
        """`#0` only numbers a group of attributes."""
        return not code.endswith("#", 0, at)


KIND = IrKind()
