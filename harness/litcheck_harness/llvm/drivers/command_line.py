"""Splits a command line as llvm::cl would: the tool's own flags are read here, and the library's go to the library."""

import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from litcheck_harness.llvm.drivers.process import CannotHonour, Failure, ToolProcess
from litcheck_harness.llvm.drivers.usage import why_missing
from litcheck_harness.llvm.native import cxx
from litcheck_harness.llvm.native.layout import SLOT
from litcheck_harness.llvm.native.library import Address, Library


class Kind(Enum):
    SWITCH = auto()
    NUMBER = auto()
    TEXT = auto()


FlagKinds = Mapping[str, Kind | Mapping[str, int]]
"""By name, a flag's kind, or its choices with the number that LLVM has for each."""

_TRUTH = {
    **dict.fromkeys(("", "true", "TRUE", "True", "1"), True),
    **dict.fromkeys(("false", "FALSE", "False", "0"), False),
}
_VALUE_REQUIRED = 2


@dataclass
class Flags:
    """Where a flag that takes one value is repeated, the last one wins."""

    kinds: FlagKinds
    values: dict[str, list[str]] = field(default_factory=dict)
    input: str = "-"
    passes: list[str] = field(default_factory=list)
    """Passes named in the legacy way, as flags."""
    library: dict[str, str] = field(default_factory=dict)
    """The flags that went to the library."""

    def __contains__(self, name: str) -> bool:
        return name in self.values

    def every(self, name: str) -> list[str]:
        return self.values.get(name, [])

    def text(self, name: str, default: str = "") -> str:
        return self.values.get(name, [default])[-1]

    def on(self, name: str, default: bool = False) -> bool:
        return _TRUTH[self.text(name)] if name in self else default

    def number(self, name: str, default: int = 0) -> int:
        if name not in self:
            return default
        kind, value = self.kinds[name], self.text(name)
        return kind[value] if isinstance(kind, Mapping) else _unsigned(value) or 0

    def optional_number(self, name: str) -> int | None:
        return self.number(name) if name in self else None

    def library_switch(self, name: str) -> bool:
        return name in self.library and _TRUTH[self.library[name]]


def library_options(llvm: Library) -> dict[str, Address]:
    registry = llvm.call("cl::getRegisteredOptions", llvm.call("cl::SubCommand::getTopLevel"))
    return {cxx.text_at(name, size): option for name, size, option in cxx.dense_map_entries(registry, 3)}


@dataclass(frozen=True)
class Grammar:
    own: FlagKinds
    library: Mapping[str, Address]
    aliases: Mapping[str, str]
    is_pass: Callable[[str], bool]


def parse(tool: ToolProcess, grammar: Grammar, arguments: Sequence[str]) -> Flags:
    """Reads the tool's flags, and sets the library's."""
    flags, forwarded = Flags(grammar.own), [tool.name]
    positionals: list[str] = []
    rest = iter(arguments)
    for argument in rest:
        if argument == "--":
            positionals.extend(rest)
        elif argument.startswith("@"):
            raise CannotHonour(f"read the response file '{argument}'")
        elif argument == "-" or not argument.startswith("-"):
            positionals.append(argument)
        else:
            forwarded.extend(_read_flag(tool, grammar, flags, argument, rest))
    if len(positionals) > 1:
        raise Failure(
            f"{tool.name}: Too many positional arguments specified!\n"
            f"Can specify at most 1 positional arguments: See: {tool.name} --help\n"
        )
    flags.input = positionals[0] if positionals else "-"
    _set_library_options(tool, forwarded)
    return flags


def _read_flag(tool: ToolProcess, grammar: Grammar, flags: Flags, argument: str, rest: Iterator[str]) -> list[str]:
    """Gives the words that are the library's."""
    spelling = argument[1:].removeprefix("-")
    name, equals, value = grammar.aliases.get(spelling, spelling).partition("=")
    name = grammar.aliases.get(name, name)
    if name in grammar.own:
        kind = grammar.own[name]
        optional = kind is Kind.SWITCH or (isinstance(kind, Mapping) and "" in kind)
        given = value if equals or optional else next(rest, None)
        if complaint := "requires a value!" if given is None else _complaint(kind, given):
            raise Failure(f"{tool.name}: for the {'-' if len(name) == 1 else '--'}{name} option: {complaint}\n")
        flags.values.setdefault(name, []).append(given or "")
        return []
    if name in grammar.library:
        following = next(rest, None) if not equals and _requires_value(grammar.library[name]) else None
        flags.library[name] = value if following is None else following
        return [argument] if following is None else [argument, following]
    if not equals and grammar.is_pass(name):
        flags.passes.append(name)
        return []
    # A misspelling cannot be told from an option of a part that is not linked in, so neither may pass for LLVM's error.
    raise CannotHonour(f"honour '{argument}': {why_missing(name)}")


def _complaint(kind: Kind | Mapping[str, int], value: str) -> str | None:
    if isinstance(kind, Mapping) and value not in kind:
        return f"Cannot find option named '{value}'!"
    if kind is Kind.SWITCH and value not in _TRUTH:
        return f"'{value}' is invalid value for boolean argument! Try 0 or 1"
    if kind is Kind.NUMBER and _unsigned(value) is None:
        return f"'{value}' value invalid for uint argument!"
    return None


def _unsigned(text: str) -> int | None:
    if not re.fullmatch(r"0[xX][0-9a-fA-F]{1,16}|0[bB][01]{1,64}|0o?[0-7]{1,21}|0|[1-9][0-9]{0,18}", text):
        return None
    return int(text, 8 if text.startswith("0") and text.isdigit() else 0)


def _requires_value(option: Address) -> bool:
    stated = cxx.read(option + 10, 1) >> 3 & 3  # The bit-field cl::Option::Value.
    expected = stated or cxx.call_virtual(option, SLOT["cl::Option::getValueExpectedFlagDefault"]) & 0xFF
    return expected == _VALUE_REQUIRED


def _set_library_options(tool: ToolProcess, words: Sequence[str]) -> None:
    argv = cxx.store(cxx.words(*(cxx.store(os.fsencode(word)) for word in words)))
    overview, errors = cxx.string_ref(""), tool.llvm.call("errs")
    if not tool.llvm.test("cl::ParseCommandLineOptions", len(words), argv, overview, errors, 0, 0, False):
        raise Failure("")
