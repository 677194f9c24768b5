"""What a test's source says of a function's arguments, and of the registers that its caller sees."""

import re
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

_TRIPLE = re.compile(r"""-(?:mtriple|march|triple)[= ]+["']?(\w+)|target triple *= *"(\w+)""")
_ARCHITECTURES = {
    "x86": re.compile(r"x86\w*|amd64|i\d86"),
    "aarch64": re.compile(r"aarch64\w*|arm64(?:e|_32)?"),
    "riscv": re.compile(r"riscv\w+"),
    "amdgpu": re.compile(r"amdgcn|amdgpu\d*"),
}
_DEFINITION = re.compile(r'\s*define ([^@]*)@("[^"]*"|[-\w.$]+)\s*\((.*)')
_PRESERVES_MORE = re.compile(
    r"no_caller_saved|interrupt|ipra|call-saved|reserve-[xr]|fixed-[xr]|zero-call-used|write_register|llvm\.eh\.return"
)
_MACHINE_BODY = re.compile(r"^\s*body: ", re.MULTILINE)
_PAIRS_REGISTERS = re.compile(r"zdinx|zilsd|zclsd")
"""With these, an operand of RISC-V may be two registers, of which the text names the first."""
_WINDOWS = re.compile(r"-(?:windows|win32|win64|mingw|cygwin|uefi)")
_NO_EFFECT_ON_REGISTERS = re.compile(
    r"(?:private|internal|external|weak(?:_odr)?|linkonce(?:_odr)?|dso_local|dso_preemptable|hidden|protected|default"
    r"|ccc|noundef|zeroext|signext|noalias|nonnull|inreg|align \d+|(?:dereferenceable\w*|range|nofpclass)\([^)]*\)) +"
)
_SHADER = re.compile(r"amdgpu_(?:ps|vs|gs|cs|hs|es|ls) +")
_SCALAR = r"i\d+|half|bfloat|float|double|fp128|ptr(?: addrspace\(\d+\))?"
_VALUE = re.compile(rf"({_SCALAR})|< *(\d+) x ({_SCALAR}) *>")
_IN_PARENTHESES = re.compile(r"\([^()]*\)")
_PARAMETER = re.compile(rf"({_SCALAR}|<[^<>*]*>)(?: +\w+)* +%([A-Za-z][-\w.]*)")
_BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64, "fp128": 128, "ptr": 64}
_WIDEST_POINTER = 192
_ANY_NUMBER = 1024


class Signature(NamedTuple):
    """Upper bounds, for a function with its target's usual calling convention."""

    words: int
    """How many registers of 32 bits the result may take, with each element in one of its own."""
    vectors: int
    """How many of 128 bits."""
    is_scalable: bool = False
    is_windows: bool = False
    is_shader: bool = False


class SourceFacts:
    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines

    @cached_property
    def _text(self) -> str:
        return "\n".join(self._lines)

    @cached_property
    def architectures(self) -> list[str]:
        """Those that the test names, and whose code cannot be taken for that of another."""
        found = set()
        for in_command, in_module in _TRIPLE.findall(self._text):
            known = [name for name, spelt in _ARCHITECTURES.items() if spelt.fullmatch(in_command or in_module)]
            found.update(known or ["another"])
        if not found:
            return ["aarch64", "x86"]  # The host.
        if "another" in found:
            # ARM has the register names of AArch64, and Xtensa those of RISC-V, with other rules.
            found -= {"another", "aarch64", "riscv"}
        if _PAIRS_REGISTERS.search(self._text):
            found.discard("riscv")
        return sorted(found)

    @cached_property
    def _definitions(self) -> dict[str, list[tuple[str, str]]]:
        definitions: dict[str, list[tuple[str, str]]] = {}
        for number, line in enumerate(self._lines):
            if found := _DEFINITION.match(line):
                parameters = found[3]
                if "{" not in parameters:
                    parameters += "".join(self._lines[number + 1 : number + 100]).partition("{")[0]
                definitions.setdefault(found[2].strip('"'), []).append((found[1], parameters))
        return definitions

    @cached_property
    def _has_usual_conventions(self) -> bool:
        return not _PRESERVES_MORE.search(self._text)

    @cached_property
    def _is_for_windows(self) -> bool:
        return _WINDOWS.search(self._text) is not None

    @cached_property
    def is_machine_ir(self) -> bool:
        """Any IR in it may be a stub, whose types say nothing of the registers that hold the result."""
        return _MACHINE_BODY.search(self._text) is not None

    def arguments_told_by_type(self, function: str) -> list[str]:
        """The variables of all its arguments, if no two have one type. Well-typed code cannot then exchange them."""
        definitions = self._definitions.get(function, [])
        if len(definitions) != 1:
            return []
        parameters = _IN_PARENTHESES.sub("", definitions[0][1]).partition(")")[0].split(",")
        by_type = {}
        for parameter in parameters:
            if found := _PARAMETER.fullmatch(parameter.strip()):
                by_type["".join(found[1].split())] = f"%<{re.sub('[-.]', '_', found[2]).upper()}>"
        return list(by_type.values()) if len(set(by_type.values())) == len(parameters) else []

    def signature(self, function: str) -> Signature | None:
        """None if the caller may see any register."""
        definitions = self._definitions.get(function, [])
        if not self._has_usual_conventions or len(definitions) > 1:
            return None
        if not definitions:
            if self._definitions or not self.is_machine_ir:
                return None
            # Machine IR with no IR above it has the usual convention, and its returns name their results.
            return Signature(_ANY_NUMBER, _ANY_NUMBER, False, self._is_for_windows)
        before_name, parameters = definitions[0]
        result, shaders = _SHADER.subn("", before_name)
        while attribute := _NO_EFFECT_ON_REGISTERS.match(result):
            result = result[attribute.end() :]
        # What is left must be a type. A word before it is another calling convention.
        if not re.match(rf"(?:void|{_SCALAR})\s*$|[<{{[%]", result):
            return None
        words, vectors = _registers_for(result.strip())
        if "sret" in parameters:
            words = max(words, 1)
        return Signature(words, vectors, "vscale" in result + parameters, self._is_for_windows, shaders > 0)


def _registers_for(result: str) -> tuple[int, int]:
    if result == "void":
        return 0, 0
    words = vectors = 0
    for member in result.removeprefix("{").removesuffix("}").split(","):
        found = _VALUE.fullmatch(member.strip())
        if not found:
            return _ANY_NUMBER, _ANY_NUMBER
        elements, element = int(found[2] or 1), found[1] or found[3]
        bits = int(element[1:]) if element.startswith("i") else _BITS.get(element, _WIDEST_POINTER)
        words += elements * -(-bits // 32)
        is_regular = elements.bit_count() == 1 and bits.bit_count() == 1
        if is_regular and elements > 2:
            vectors += -(-elements * max(bits, 8) // 128)
        else:
            vectors += elements * -(-bits // 128)  # It may be split into its elements.
    return words, vectors
