"""Takes the names of registers, labels and stack slots out of assembly. What a register can hold stays.

A name that is not recognised, such as the bare number of a PowerPC register, is left, and so counts as a difference.
"""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

_Rule = tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]


def _rules(*rules: tuple[str, str | Callable[[re.Match[str]], str]]) -> list[_Rule]:
    return [(re.compile(pattern), replacement) for pattern, replacement in rules]


class _Dialect(NamedTuple):
    sign: re.Pattern[str]
    rules: Sequence[_Rule]


_X86_WIDTHS = {
    "r64": r"r(?:[a-d]x|[sd]i|bp|\d+)",
    "r32": r"e(?:[a-d]x|[sd]i|bp)|r\d+d",
    "r16": r"[a-d]x|[sd]i|bp|r\d+w",
    "r8": r"[a-d][lh]|[sd]il|bpl|r\d+b",
}
_X86_REGISTER = "|".join(f"(?P<{width}>{names})" for width, names in _X86_WIDTHS.items())
_OPERAND = r"(?<=[\s,(\[{|!*=:$%-])"
"""Never the start of a line, where `b` or `ld1` is an instruction."""
_SPILL = r"-?\b\d+\b(?=.* \d+-byte (?:Folded )?(?:Spill|Reload))"
_SHARED = _rules(
    (r"(BB|LCPI|LJTI|Ltmp|Lpcrel_hi|Lpost_getpc|LPC|Lloh|Lfunc_begin|Lfunc_end|%bb\.)\d+(?:_\d+)?", r"\1_"),
    (r"(?<=^\.cfi_offset ).*", "_"),
)
_DIALECTS = (
    _Dialect(
        re.compile(r"^(?:[sv]_|ds_|buffer_)\w", re.MULTILINE),
        _rules(
            (r"\b([sva])\[(\d+):(\d+)\]", lambda found: f"{found[1]}_x{int(found[3]) - int(found[2]) + 1}"),
            (rf"{_OPERAND}([sva]|[sva]gpr|ttmp)\d+(?:_[sva]gpr\d+)*\b", r"\1_"),
            (rf" offset:{_SPILL}", ""),
        ),
    ),
    _Dialect(
        re.compile(r"%[er](?:[a-d]x|[sd]i|[sb]p)\b|%[xyz]mm\d|^ret[lq{]", re.MULTILINE),
        _rules(
            (r"(?:-?\b\d+|\{\{-?\[[-0-9]+\]\+\}\})?\((?:%[er][sb]p|%\{\{[^}]*\}\}p)\)", "_(%sp)"),
            (rf"(?<=[%$])(?:{_X86_REGISTER})\b", lambda found: f"{found.lastgroup}_"),
            (rf"{_OPERAND}([xyzt]?mm|k)\d+\b", r"\1_"),
        ),
    ),
    _Dialect(
        re.compile(r"\$(?:ra|sp|zero|a0)\b"),
        _rules(
            (r"-?\b\d+\(\$[sf]p\)", "_($sp)"), (r"\$(?:[at]|s|v)?\d+\b", "$_"), (r"\$(f[ast]?|[vx]r|w)\d+\b", r"$\1_")
        ),
    ),
    _Dialect(
        re.compile(r"[ (](?:f?a[0-7]|ra)\b"),
        _rules(
            (r"-?\b\d+\(sp\)", "_(sp)"),
            (rf"{_OPERAND}(?:[ast]\d{{1,2}}|x\d{{1,2}})\b", "x_"),
            (rf"{_OPERAND}(f|v)[ast]?\d{{1,2}}\b(?!\.t)", r"\1_"),
        ),
    ),
)
_ANY_OTHER = _rules(
    (r"\[(?:sp|x29)(?:, #-?\d+)?\](?![!,])", "[sp, _]"),
    (rf"{_OPERAND}(pn|rs|rd|fd|[bdfhpqrsvwxz]|(?<=%)[gilo]|(?<=\$)(?:push|pop))\d{{1,4}}\b", r"\1_"),
)


def without_registers(lines: Sequence[str]) -> list[str]:
    """The lines are those of one function, which tell whose assembly it is."""
    text = "\n".join(lines)
    rules = next((dialect.rules for dialect in _DIALECTS if dialect.sign.search(text)), _ANY_OTHER)
    nameless = {}
    for line in set(lines):
        nameless[line] = line
        for pattern, replacement in (*_SHARED, *rules):
            nameless[line] = pattern.sub(replacement, nameless[line])
    return [nameless[line] for line in lines]
