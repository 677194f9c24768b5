"""The lines of a function, read just far enough to name what changed in them.

All of this is guessed from the look of a line, so that it works for any target. A wrong guess gives a worse name or one
group more. It never hides a change: only `litcheck_harness.noise` may do that.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from litcheck_harness.causes.figures import COST, figure_in
from litcheck_harness.reading.language import VARIABLE, Language

Role = Literal["instruction", "label", "remark", "comment"]
"""A remark is a blank line, or a comment that only repeats what the code says."""

_LABEL = re.compile(r"(?:[;#/@]+ %bb\.\w+|[^\s;#]+|bb\..*):(?:\s*(?:[;#/@]|\{\{).*)?")
_REMARK = re.compile(r"$|\{\{ *\$\}\}$|[;#/@]+ *(?:=>|in Loop|Child Loop|Parent Loop|This .*Loop|kill:|implicit-def:)")
_FOLLOWS_FROM_CODE = re.compile(r"(?:successors|liveins|predecessors):|\.reg ")
_DEFINITIONS = (
    (re.compile(r"attributes \S+ = "), "attributes"),
    (re.compile(r"\S+ = (?:distinct )?!"), "metadata"),
    (re.compile(r"@\S+ = "), "global variable"),
    (re.compile(r"define\b|\{\{\.\*\}\}@|@\S+\("), "define"),
)
_TOKEN = re.compile(rf"{VARIABLE}|\{{\{{.*?\}}\}}+|\b[sva]\[\d+:\d+\]|(?:[%$#!^]|(?<![\w.])-)?[\w.]+")
_MENTIONS_MEMORY = re.compile(r"\(%[\w{]|\(\$?[a-z]\w*\)|\[(?:x|sp|r|%)")
_STORE = re.compile(r"(?i:store|write_b|atomic|cmpxchg|fence|push)|^st(?:[rp1-4ubhwdm.]|$)|^f?s[bhwd]$|^vs[sox]*e\d")
_LOAD = re.compile(r"(?i:load|read_b|pop)|^ld|^f?l[bhwd]u?$|^vl[sox]*e\d")
_ORDERED = re.compile(
    r"\b(?:volatile|load atomic)\b|^(?:amo|lr\.|sc\.|swp|cas|xchg|lock|lda[rxp]|ld(?:add|clr|eor|set))"
)
_CALL = re.compile(r"(?:call|invoke|tail|blr?$|BL$|s_swappc)")
_LEAVES = re.compile(
    r"ret[lq]?$|ret\{|(?:call[lq]?|blr?|tail|s_(?:swap|set)_?pc_[bi]64) |.*# TAILCALL$|; return to shader part epilog"
)
_INDIRECT_CALL = re.compile(r"\bcall [^@]*? %_\(")
_WAIT = re.compile(r"(?i:s_wait(?!_alu|cnt_depctr)|s_barrier)|[dsi]mb$|[lsm]fence$")
_WRITES_NOTHING = re.compile(r"(?:s_)?(?:cmp[^x]*|cmn|tst|test.?|fcmp|ucomi..|[ct]bn?z|b(?:eq|ne|[lg][te])[uz]?|j\w*)$")
_INLINE_ASSEMBLY = re.compile(r"; (?:def|use) ")
"""How tests of AMDGPU make a value out of nothing, and keep one alive."""
_BLOCK = re.compile(r"BB|bb\.|\.?L[a-zA-Z_]+\d")
_COPY = re.compile(r"COPY|mv|mov[lq]?|v?mov(?:ap[sd]|dqa)|[sv]_(?:accvgpr_)?mov_b\d+(?:_e32)?")
_TOPIC = re.compile(r"[A-Za-z]+(?: [A-Za-z]+){0,2}|-->")
_TWO_RESULTS = re.compile(r"ldp|v_(?:(?:add|sub)\w*_[iu]32|mad_[iu]64|div_scale)\w* \S+ s[^,]*,[^,]*,")
"""A pair of loads, or a sum and its carry."""
_BEFORE_METADATA = re.compile(r"(?:!|![\w.]+ |\bmetadata )$")
_X86_OVERWRITES = re.compile(r"v|k|mov|lea|set|cvt|pop|pshuf[dlh]|pextr|pmov|[lt]zcnt")


@dataclass(eq=False)
class CodeLine:
    """Equal lines of one comparison are one object, so that each is read once."""

    text: str
    nameless: str
    """With a placeholder for each value, register, label and stack slot."""
    language: Language

    @cached_property
    def code(self) -> str:
        """Nameless, and without its comment. A directive counts as code, and so does a figure in a comment."""
        is_directive = self.nameless.startswith(".") and not self.nameless.split()[0].endswith(":")
        if is_directive or figure_in(self.nameless) or _INLINE_ASSEMBLY.match(self.nameless):
            return self.nameless
        return self.language.instruction(self.nameless).strip()

    @property
    def comment(self) -> str:
        return self.nameless.removeprefix(self.code).strip()

    @cached_property
    def role(self) -> Role:
        if _LABEL.fullmatch(self.nameless) and not _FOLLOWS_FROM_CODE.match(self.nameless):
            return "label"
        if _REMARK.match(self.nameless) or _FOLLOWS_FROM_CODE.match(self.nameless):
            return "remark"
        return "instruction" if self.code else "comment"

    @cached_property
    def operation(self) -> str:
        if self.role != "instruction":
            return self.role
        if figure := figure_in(self.code):
            return figure.key
        if inline := _INLINE_ASSEMBLY.match(self.code):
            return inline[0].strip()
        for pattern, name in _DEFINITIONS:
            if pattern.match(self.code):
                return name
        if _INDIRECT_CALL.search(self.code):
            return "call through a pointer"
        return self.language.operation(COST.sub("", self.code)) or self.code

    @cached_property
    def topic(self) -> str:
        """The first words of a line in which an analysis reports something. Empty for any other line."""
        if "analyze" not in self.language.generator or self.role != "instruction" or COST.match(self.code):
            return ""
        found = _TOPIC.match(self.code)
        return found[0] if found else ""

    @property
    def is_copy(self) -> bool:
        """From one register to another."""
        return len(self.names) == 2 and bool(_COPY.fullmatch(self.operation)) and not (self.is_load or self.is_store)

    @property
    def operands(self) -> str:
        return self.code.replace(self.operation, "", 1)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """What the placeholders of its code stand for, in order."""
        return tuple(name for _, name in self._names)

    def shared_kind(self, position: int) -> Literal["attributes", "metadata"] | None:
        """Whether that name numbers something that functions share. `[[LOOP1]]` may as well be a block."""
        if not self.is_virtual:
            return None
        start, name = self._names[position]
        before = self.text[:start]
        if name.startswith("#") or before.endswith("#"):
            return "attributes"
        is_in_node = self.operation == "metadata" or (self.text.startswith("#dbg_") and before.endswith((", ", "(")))
        if name.startswith("!") or _BEFORE_METADATA.search(before) or (is_in_node and not before.endswith("@")):
            return "metadata"
        return None

    @cached_property
    def _names(self) -> list[tuple[int, str]]:
        if self.text == self.nameless or self.role in ("remark", "comment"):
            return []
        stays = set(_TOKEN.findall(self.nameless))
        is_whole = self.role == "label" or _INLINE_ASSEMBLY.match(self.text)
        code = self.text if is_whole else self.language.instruction(self.text)
        found = [(token.start(), token[0]) for token in _TOKEN.finditer(code) if token[0] not in stays]
        return found[:1] if self.role == "label" else found

    @cached_property
    def is_store(self) -> bool:
        """Or anything else that may write memory."""
        if self._is_x86:
            writes_memory = self.code.endswith((")", ") {%k_}"))
            return writes_memory or bool(_CALL.match(self.operation) or _STORE.search(self.operation))
        return bool(_STORE.search(self.operation) or self._is_call or "store " in self.code.partition(" :: ")[2])

    @property
    def is_ordered(self) -> bool:
        """Whether no access to memory may move past it."""
        return self.is_store or _ORDERED.search(self.code) is not None

    @cached_property
    def is_load(self) -> bool:
        if self.is_store or self.operation.startswith("lea"):
            return False
        if self._is_x86:
            return _MENTIONS_MEMORY.search(self.code) is not None
        return bool(_LOAD.search(self.operation) or "load " in self.code.partition(" :: ")[2])

    @property
    def is_virtual(self) -> bool:
        """Whether it has names that stand for one value each, as in IR. A register holds many in turn."""
        return "%_" in self.nameless

    @property
    def leaves(self) -> bool:
        """Whether it is a call or a return of assembly, which does not name the registers that it passes on."""
        return _LEAVES.match(self.text) is not None and not self.is_virtual

    @property
    def is_wait(self) -> bool:
        return _WAIT.match(self.operation) is not None

    @cached_property
    def written(self) -> tuple[int, ...]:
        """The positions, among its names, of those that it gives a value."""
        every = range(len(self._names))
        if not every or self.role == "label" or self.operation in ("define", "; def"):
            return tuple(every)
        if (equals := self.language.instruction(self.text).find(" = ")) >= 0:
            return tuple(at for at in every if self._names[at][0] < equals)
        if self.is_store:
            return tuple(at for at in every if is_slot(self.names[at]))
        if _WRITES_NOTHING.match(self.operation) or self.operation == "; use" or is_block(self.names[0]):
            return ()
        if self._is_x86:
            return (every[-1],)
        # The first operand may be a register that keeps its name, as `vcc` does.
        if self.is_virtual or not self.operation.islower() or "," in self.text[: self._names[0][0]]:
            return ()
        second = self.text.find(" :: ")
        if second >= 0:
            return (0, *[at for at in every if self._names[at][0] > second][:1])
        return tuple(every[: 2 if _TWO_RESULTS.match(self.text) else 1])

    @cached_property
    def read(self) -> tuple[int, ...]:
        """The positions, among its names, of those whose values it takes."""
        updates = self._is_x86 and " = " not in self.code and not _X86_OVERWRITES.match(self.operation)
        if updates and "xor" in self.operation and len(set(self.names)) == 1:
            return ()
        return tuple(at for at in range(len(self._names)) if updates or at not in self.written)

    @property
    def _is_call(self) -> bool:
        """Most intrinsics touch no memory, and those that do say so in their names."""
        return _CALL.match(self.operation) is not None and ("@llvm." not in self.operation or ".mem" in self.operation)

    @cached_property
    def _is_x86(self) -> bool:
        return re.search(r"%(?:r\d+_|[xyz]mm_|k_|sp\b|rip\b)", self.code) is not None


def is_block(name: str) -> bool:
    return _BLOCK.search(name) is not None


def is_slot(name: str) -> bool:
    return name.lstrip("#-").isdigit() and not name.startswith("!")


_X86_REGISTER = re.compile(r"[%$]?(?:[xyz](mm\d+)|(r\d+)[dwb]?|[re]([a-d])x|([a-d])[xlh]|[re]?([sd]i|bp)l?|(k\d))")
_SUBREGISTER = re.compile(r"(?<=\d)\.[a-z]?sub\w*$")
_UPPER_PART = re.compile(r"\d\.([a-z]?sub\w*)$|^%[a-d]h$")
_RANGE = re.compile(r"([sva])\[(\d+):(\d+)\]")
_NUMBERED_REGISTER = re.compile(r"\$?([wxbhdqzv])(\d+)(?:\.\w+)?")


def cells(name: str) -> list[str]:
    """The storage that a name stands for. `%eax` and `%rax` share theirs, and `v[0:1]` has two."""
    if not is_slot(name):
        name = _SUBREGISTER.sub("", name.removeprefix("-"))
    if found := _X86_REGISTER.fullmatch(name):
        return [next(filter(None, found.groups()))]
    if found := _RANGE.fullmatch(name):
        return [f"{found[1]}{number}" for number in range(int(found[2]), min(int(found[3]), int(found[2]) + 63) + 1)]
    if found := _NUMBERED_REGISTER.fullmatch(name):
        return [("x" if found[1] in "wx" else "v") + found[2]]
    if "gpr" in name and name.startswith("$"):
        return name[1:].split("_")
    if name.startswith("%bb."):
        return [".".join(name[1:].split(".")[:2])]
    if name.startswith("bb."):
        return [".".join(name.split(".")[:2])]
    return [name.removeprefix("%")]


def part(name: str) -> str:
    """Which part of its register a name stands for, if that is not the lowest."""
    found = _UPPER_PART.search(name)
    return found[1] or "high" if found else ""


def read_listings(old: Sequence[str], new: Sequence[str], language: Language) -> tuple[list[CodeLine], list[CodeLine]]:
    """Both at once, since only all the lines together tell whose assembly they are."""
    texts = list(dict.fromkeys([*old, *new]))
    lines = {}
    for text, nameless in zip(texts, language.without_names(texts), strict=True):
        lines[text] = CodeLine(text, nameless, language)
    return [lines[text] for text in old], [lines[text] for text in new]
