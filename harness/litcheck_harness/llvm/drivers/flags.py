"""A tool's own flags, and the values that llvm::cl accepts for each type of flag."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum


class ValueType(Enum):
    """By the name that LLVM's complaints have for it."""

    SWITCH = "boolean"
    INT = "integer"
    UINT = "uint"
    ULONG = "ulong"
    TEXT = "string"
    HOTNESS = "hotness"


FlagType = ValueType | Mapping[str, int]
"""Or a flag's choices, with the number that LLVM has for each."""
FlagTypes = Mapping[str, FlagType]

_TRUTH = {
    **dict.fromkeys(("", "true", "TRUE", "True", "1"), True),
    **dict.fromkeys(("false", "FALSE", "False", "0"), False),
}
_RANGES = {ValueType.INT: range(-(2**31), 2**31), ValueType.UINT: range(2**32), ValueType.ULONG: range(2**64)}
_INT64 = range(-(2**63), 2**63)
_RADIXES = {
    16: "0[xX]0*([0-9a-fA-F]{1,16})",
    2: "0[bB]0*([01]{1,64})",
    8: "0o?0*([0-7]{1,22})",
    10: "(0|[1-9][0-9]{0,19})",
}


def choices(names: str) -> dict[str, int]:
    """In the order of LLVM's enumeration; `_` stands for a value that no flag names."""
    return {name: number for number, name in enumerate(names.split()) if name != "_"}


@dataclass
class Flags:
    """Where a flag that takes one value is repeated, the last one wins."""

    types: FlagTypes
    values: dict[str, list[str]] = field(default_factory=dict)
    inputs: list[str] = field(default_factory=list)
    passes: list[str] = field(default_factory=list)
    """Passes named in the legacy way, as flags."""
    library: dict[str, str] = field(default_factory=dict)
    """The flags that went to the library."""

    def __contains__(self, name: str) -> bool:
        return name in self.values

    @property
    def input(self) -> str:
        return self.inputs[0] if self.inputs else "-"

    def every(self, name: str) -> list[str]:
        return self.values.get(name, [])

    def text(self, name: str, default: str = "") -> str:
        return self.values.get(name, [default])[-1]

    def on(self, name: str, default: bool = False) -> bool:
        return _TRUTH[self.text(name)] if name in self else default

    def number(self, name: str, default: int = 0) -> int:
        if name not in self:
            return default
        flag_type, value = self.types[name], self.text(name)
        return flag_type[value] if isinstance(flag_type, Mapping) else _number(flag_type, value) or 0

    def optional_number(self, name: str) -> int | None:
        return self.number(name) if name in self else None

    def library_switch(self, name: str) -> bool:
        return name in self.library and _TRUTH[self.library[name]]


def complaint_about(flag_type: FlagType, value: str) -> str | None:
    """What LLVM says of a value that it refuses."""
    if isinstance(flag_type, Mapping):
        return None if value in flag_type else f"Cannot find option named '{value}'!"
    if flag_type is ValueType.SWITCH and value not in _TRUTH:
        return f"'{value}' is invalid value for boolean argument! Try 0 or 1"
    if flag_type is ValueType.HOTNESS and value != "auto" and _number(flag_type, value) is None:
        return f"Invalid argument '{value}', only integer or 'auto' is supported."
    if flag_type in _RANGES and _number(flag_type, value) is None:
        return f"'{value}' value invalid for {flag_type.value} argument!"
    return None


def _number(flag_type: ValueType, text: str) -> int | None:
    if flag_type is ValueType.HOTNESS:
        decimal = re.fullmatch("(-?)0*([0-9]{1,19})", text)
        return max(0, number) if decimal and (number := int(decimal[1] + decimal[2])) in _INT64 else None
    is_negative = flag_type is ValueType.INT and text.startswith("-")
    for radix, spelling in _RADIXES.items():
        if digits := re.fullmatch(spelling, text[is_negative:]):
            number = -int(digits[1], radix) if is_negative else int(digits[1], radix)
            return number if number in _RANGES[flag_type] else None
    return None
