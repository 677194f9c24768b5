"""Splits a command line as llvm::cl would: the tool's own flags are read here, and the library's go to the library."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from litcheck_harness.llvm.drivers import usage
from litcheck_harness.llvm.drivers.flags import Flags, FlagTypes, ValueType, complaint_about
from litcheck_harness.llvm.drivers.process import CannotHonour, ToolError, ToolProcess
from litcheck_harness.llvm.native import cxx
from litcheck_harness.llvm.native.abi import Address
from litcheck_harness.llvm.native.layout import OFFSET, SLOT
from litcheck_harness.llvm.native.library import Library

_VALUE_REQUIRED = 2


class HelpWanted(Exception):
    """It wins over every fault of the command line."""


@dataclass(frozen=True)
class Grammar:
    own: FlagTypes
    aliases: Mapping[str, str] = field(default_factory=dict)
    prefix: str | None = None
    """The flag whose value may follow it directly, as in `-O2`."""
    takes_passes: bool = False
    takes_many_inputs: bool = False


def library_options(llvm: Library) -> dict[str, Address]:
    registry = llvm.call("cl::getRegisteredOptions", llvm.call("cl::SubCommand::getTopLevel"))
    return {cxx.text_at(name, size): option for name, size, option in cxx.dense_map_entries(registry, 3)}


def pass_info(llvm: Library, name: str) -> Address:
    """Null unless this is a pass that can be made from its name alone."""
    info = llvm.call("PassRegistry::getPassInfo", llvm.call("PassRegistry::getPassRegistry"), cxx.string_ref(name))
    return info if info and cxx.read(info + OFFSET["PassInfo::NormalCtor"]) else 0


def parse(tool: ToolProcess, grammar: Grammar, library: Mapping[str, Address], arguments: Sequence[str]) -> Flags:
    """Reads the tool's flags, and sets the library's."""
    # LLVM expands these before it looks at anything else, even where an option's value would be.
    if response_files := [argument for argument in arguments if argument.startswith("@")]:
        raise CannotHonour(f"read the response file '{response_files[0]}'")
    reader = _Reader(tool, grammar, library, iter(arguments), Flags(grammar.own))
    reader.read()
    if reader.refusals:
        raise CannotHonour(reader.refusals[0])
    tool.say("".join(reader.complaints))
    accepted = _set_library_options(tool, reader.forwarded)
    if len(reader.flags.inputs) > 1 and not grammar.takes_many_inputs:
        raise ToolError(
            f"{tool.name}: Too many positional arguments specified!\n"
            f"Can specify at most 1 positional arguments: See: {tool.name} --help\n"
        )
    if reader.complaints or not accepted:
        raise ToolError("")
    return reader.flags


@dataclass
class _Reader:
    """Like LLVM's, it reads on after a fault."""

    tool: ToolProcess
    grammar: Grammar
    library: Mapping[str, Address]
    rest: Iterator[str]
    flags: Flags
    forwarded: list[str] = field(default_factory=list)
    complaints: list[str] = field(default_factory=list)
    refusals: list[str] = field(default_factory=list)

    def read(self) -> None:
        for argument in self.rest:
            if argument == "--":
                self.flags.inputs.extend(self.rest)
            elif argument == "-" or not argument.startswith("-"):
                self.flags.inputs.append(argument)
            else:
                self._read_flag(argument)

    def _read_flag(self, argument: str) -> None:
        grammar, spelling = self.grammar, argument[1:].removeprefix("-")
        name, equals, value = spelling.partition("=")
        if spelling in ("h", "help"):
            raise HelpWanted
        if grammar.aliases.get(name, name) in grammar.own:
            self._read_own(name, value if equals else None)
        elif name in self.library:
            following = next(self.rest, None) if not equals and _requires_value(self.library[name]) else None
            self.flags.library[name] = value if following is None else following
            self.forwarded += [argument] if following is None else [argument, following]
        elif grammar.takes_passes and not equals and pass_info(self.tool.llvm, name):
            self.flags.passes.append(name)
        elif grammar.prefix and spelling.startswith(grammar.prefix):
            self._read_own(grammar.prefix, spelling.removeprefix(grammar.prefix))
        else:
            # A misspelling cannot be told from an option of a part that is not linked in, so neither is LLVM's error.
            self.refusals.append(f"honour '{argument}': {usage.why_missing(name)}")

    def _read_own(self, spelling: str, value: str | None) -> None:
        name = self.grammar.aliases.get(spelling, spelling)
        flag_type = self.grammar.own[name]
        if value is None:
            is_optional = flag_type is ValueType.SWITCH or (isinstance(flag_type, Mapping) and "" in flag_type)
            value = "" if is_optional else next(self.rest, None)
        if value is None:
            self._complain(spelling, "requires a value!")
        elif complaint := complaint_about(flag_type, value):
            self._complain(name, complaint)
        else:
            self.flags.values.setdefault(name, []).append(value)

    def _complain(self, name: str, complaint: str) -> None:
        dashes = "-" if len(name) == 1 else "--"
        self.complaints.append(f"{self.tool.name}: for the {dashes}{name} option: {complaint}\n")


def _requires_value(option: Address) -> bool:
    stated = cxx.read(option + 10, 1) >> 3 & 3  # The bit-field cl::Option::Value.
    expected = stated or cxx.call_virtual(option, SLOT["cl::Option::getValueExpectedFlagDefault"]) & 0xFF
    return expected == _VALUE_REQUIRED


def _set_library_options(tool: ToolProcess, arguments: Sequence[str]) -> bool:
    words = [tool.name, *arguments]
    argv = cxx.store(cxx.words(*(cxx.store(os.fsencode(word)) for word in words)))
    overview, errors = cxx.string_ref(""), tool.llvm.call("errs")
    return tool.llvm.test("cl::ParseCommandLineOptions", len(words), argv, overview, errors, 0, 0, False)
