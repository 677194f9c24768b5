"""State that machine instructions use without naming it, such as the flags, and where that now comes from elsewhere.

    cmpl %esi, %edi          cmpl %esi, %edi
    movl $0, %eax            xorl %eax, %eax
    setl %al                 setl %al            reads the flags of `xorl`

No operand shows this, so it would pass for a mere rewrite or another order.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from litcheck_harness.causes.difference import Difference
from litcheck_harness.causes.listing import CodeLine
from litcheck_harness.causes.pairing import Pairing


class _State(NamedTuple):
    name: str
    """Of the difference."""
    writer: str
    reader: str
    is_result: bool = True
    """Whether it is set for one reader. Otherwise it is a mode, and an added write has a name of its own."""


_FLAGS = "an instruction reads the flags of another one than before"
_STATES = (
    _State(
        _FLAGS,
        r"(?:add|sub|adc|sbb|andn?|x?or|neg|inc|dec|i?mul|sh[lr]d?|sar|ro[lr]|cmp|test|bt[src]?|bs[fr]|[lt]zcnt|call)"
        r"[bwlq] |v?u?comis|v?ptest|k(?:or)?test",
        r"(?:j|set)(?:n?[eops]|[abgl]e?) |cmov|(?:adc|sbb)[bwlq] ",
    ),
    _State(
        _FLAGS,
        r"(?:f?c?cmpe?|c?cmn|tst|adds|subs|ands|bics|negs|adcs|sbcs|ptest|while\w+|blr?) ",
        r"(?:b\.\w\w|f?csel|csetm?|cs?(?:inc|inv|neg)|adcs?|sbcs?|f?ccmp|ccmn) ",
    ),
    _State(
        _FLAGS,
        r"s_(?:cmp|bitcmp|(?:add|sub)[cbk]?(?:_co)?(?:_ci)?_[iu]32|n?and|x?n?or|not|lsh[lr]|ashr|bfe|m(?:in|ax)_[iu])",
        r"s_(?:cbranch_scc|cselect|cmov|addc|subb|(?:add|sub)_co_ci)",
    ),
    _State(_FLAGS, r".*implicit-def (?:dead )?\$(?:eflags|nzcv|scc)", r".*implicit (?:killed )?\$(?:eflags|nzcv|scc)"),
    _State(
        "an instruction reads the vcc of another one than before",
        r"(?:\w+|v_\w+ \S+) vcc(?:_lo)?,",
        r"s_cbranch_vcc|v_div_fmas|.*v_dual_cndmask|[sv]_.*, vcc(?:_lo)?$",
    ),
    _State(
        "a vector instruction moves past a write of exec",
        r"s_\w+ exec(?:_lo)?,|s_\w+_saveexec|v_cmpx",
        r"v_(?!readlane|writelane)|(?:ds|t?buffer|global|flat|scratch|image)_",
        is_result=False,
    ),
    _State("a vector instruction moves past a vsetvli", r"vseti?vli? ", r"v\w+\.[\w.]+ .*\bv\d", is_result=False),
    _State(
        "an access to the stack moves past a write of the stack pointer",
        r"(?:addi?|sub|mv|mov) sp,|(?:add|sub|mov)[lq] .*, %[er]sp$",
        r".*(?:\(sp\)|\[sp\b|\(%[er]sp\))",
        is_result=False,
    ),
)


def implicit_differences(pairing: Pairing) -> Iterator[Difference]:
    for state in _STATES:
        before = _writers(pairing.old.lines, state)
        after = _writers(pairing.new.lines, state) if before else {}
        for reader, was in before.items():
            if pairing.forward.get(reader) not in after or (was is not None and was not in pairing.forward):
                continue
            now = after[pairing.forward[reader]]
            is_added = now is not None and now not in pairing.backward
            if is_added and (was is None or not state.is_result):
                continue
            if now != (None if was is None else pairing.forward[was]):
                yield Difference(state.name)
                break


def _writers(lines: Sequence[CodeLine], state: _State) -> dict[int, int | None]:
    """For each reader, the nearest writer above it in its block."""
    reads, writes = re.compile(state.reader).match, re.compile(state.writer).match
    readers = {line for line in set(lines) if reads(line.text)}
    if not readers:
        return {}
    writers = {line for line in set(lines) if writes(line.text)}
    found: dict[int, int | None] = {}
    writer = None
    for at, line in enumerate(lines):
        if line in readers:
            found[at] = writer
        if line in writers:
            writer = at
        elif line.role == "label":
            writer = None
    return found
