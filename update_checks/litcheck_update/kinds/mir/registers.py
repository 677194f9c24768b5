"""Turns virtual registers into variables, each named after the opcode that defines it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from litcheck_update.generators.style import StyleChange

_RESULT = r"(?:dead |undef )*%\d+(?:\.[a-z0-9_]+)?(?::[a-z0-9_]+)?(?:\([a-z0-9 <>]+\))?"
_FLAGS = "frame-setup|frame-destroy|nnan|ninf|nsz|arcp|contract|afn|reassoc|nuw|nsw|exact|nofpexcept|nomerge|disjoint"
_NEWER_FLAGS = "unpredictable|noconvergent|nneg|nusw|samesign|inbounds|lr-split|nonnull"
MORE_FLAGS = StyleChange(
    "a register that is defined with one of the newer flags is a variable", f" (?:{_NEWER_FLAGS}) "
)
_DEFINITION, _NEWER_DEFINITION = (
    re.compile(rf" *(?P<results>{_RESULT}(?:, {_RESULT})*) = (?:(?:{flags}) )*(?P<opcode>[A-Zt]\w+)", re.ASCII)
    for flags in (_FLAGS, f"{_FLAGS}|{_NEWER_FLAGS}")
)
_REGISTER = re.compile(r"%\d+\b")
_SHORT_STEMS = {
    "IMPLICIT_DEF": "DEF",
    "GLOBAL_VALUE": "GV",
    "CONSTANT": "C",
    "FCONSTANT": "C",
    "MERGE_VALUES": "MV",
    "UNMERGE_VALUES": "UV",
    "INTRINSIC": "INT",
    "INTRINSIC_W_SIDE_EFFECTS": "INT",
    "INSERT_VECTOR_ELT": "IVEC",
    "EXTRACT_VECTOR_ELT": "EVEC",
    "SHUFFLE_VECTOR": "SHUF",
}


def with_variables(lines: Sequence[str], safe_name: Callable[[str], str], *, more_flags: bool) -> Iterator[str]:
    names: dict[str, str] = {}
    uses: Counter[str] = Counter()

    def define(register: re.Match[str]) -> str:
        if register[0] not in names:
            names[register[0]] = safe_name(f"{stem}{uses[stem] or ''}")
            uses[stem] += 1
        return f"[[{names[register[0]]}:%[0-9]+]]"

    def use(register: re.Match[str]) -> str:
        return f"[[{names[register[0]]}]]" if register[0] in names else register[0]

    for line in lines:
        results = ""
        if definition := (_NEWER_DEFINITION if more_flags else _DEFINITION).match(line):
            stem = _stem(definition["opcode"])
            results, line = _REGISTER.sub(define, line[: definition.end("results")]), line[definition.end("results") :]
        yield results + _REGISTER.sub(use, line)


def _stem(opcode: str) -> str:
    stem = opcode.removeprefix("G_")
    if opcode.endswith("_PSEUDO"):
        stem = stem[:7]  # LLVM's script cuts here, where it means to drop the suffix.
    stem = _SHORT_STEMS.get(stem, stem)
    return f"{stem}_" if stem[-1:].isdigit() else stem
