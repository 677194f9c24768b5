"""The sorts of flag that a kind may have: how each is read, and how the NOTE line records it."""

import argparse
import re
import shlex
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cache
from typing import Any, NoReturn

from litcheck_harness.reading.note import ARGUMENTS
from litcheck_update.testfile.options import Filter, Settings, UpdateOptions


@dataclass(frozen=True)
class Flag:
    """One that takes a word."""

    name: str
    setting: str
    help: str
    _: KW_ONLY
    default: Any = None
    alias: str | None = None
    recorded: bool = True
    works_further_down: bool = False
    """Whether it has an effect in a `UTC_ARGS` comment below the NOTE line."""

    def parsing(self) -> dict[str, Any]:
        """For argparse."""
        return {"metavar": "NAME"}

    def words(self, options: UpdateOptions) -> Iterable[str]:
        """For the NOTE line, where the value is not the default."""
        value = str(options[self])
        yield _with_value(self.name, shlex.quote(value) if re.search(r"[\s'\"\\]", value) else value)


@dataclass(frozen=True, kw_only=True)
class Switch(Flag):
    default: bool = False
    sets: bool = True

    def parsing(self) -> dict[str, Any]:
        return {"action": "store_const", "const": self.sets}

    def words(self, options: UpdateOptions) -> Iterable[str]:
        return [self.name] if options[self] == self.sets else []


class Number(Flag):
    def parsing(self) -> dict[str, Any]:
        return {"metavar": "N", "type": int}


@dataclass(frozen=True, kw_only=True)
class Regexes(Flag):
    default: Any = ()

    def parsing(self) -> dict[str, Any]:
        return {"metavar": "REGEX", "nargs": "+", "type": _regex}

    def words(self, options: UpdateOptions) -> Iterable[str]:
        return [self.name, *map(_quoted, options[self])]


class _FilterFlag(Regexes):
    def parsing(self) -> dict[str, Any]:
        return {"metavar": "REGEX", "action": "append", "type": lambda text: Filter(self.name, _regex(text))}

    def words(self, options: UpdateOptions) -> Iterable[str]:
        """Their order matters, so the first speaks for all three."""
        return [_with_value(name, _quoted(pattern)) for name, pattern in options.filters if self is FILTERS[0]]


FUNCTION = Flag("--function", "function", "rewrite the checks of this function only", works_further_down=True)
RESET_NAMES = Switch("--reset-variable-names", "reset_variable_names", "forget the old names", recorded=False)
FILTERS = (
    _FilterFlag("--filter", "filters", "check only the lines that match"),
    _FilterFlag("--filter-out", "filters", "do not check the lines that match"),
    _FilterFlag("--filter-out-after", "filters", "check nothing after the first line that matches"),
)
SWITCHES = (
    Switch("--enable", "enabled", "rewrite checks (the default)", default=True, works_further_down=True),
    Switch("--disable", "enabled", "rewrite nothing until a `UTC_ARGS: --enable` comment", default=True, sets=False),
)


class BadFlags(Exception):
    def __init__(self, message: str, line: int | None = None) -> None:
        super().__init__(message)
        self.line = line


def add_flags(parser: "argparse._ActionsContainer", flags: Iterable[Flag]) -> None:
    for flag in flags:
        names = filter(None, [flag.name, flag.alias])
        parser.add_argument(*names, dest=flag.setting, default=argparse.SUPPRESS, help=flag.help, **flag.parsing())


def settings_in(parsed: argparse.Namespace, flags: Iterable[Flag]) -> Settings:
    given = {flag.setting: getattr(parsed, flag.setting) for flag in flags if hasattr(parsed, flag.setting)}
    return {setting: tuple(value) if isinstance(value, list) else value for setting, value in given.items()}


def read_flags(flags: Sequence[Flag], text: str, line: int) -> Settings:
    """Those after a `UTC_ARGS:`. Raises BadFlags."""
    try:
        return settings_in(_parser(tuple(flags)).parse_args(shlex.split(text)), flags)
    except ValueError as error:
        raise BadFlags(f"in {ARGUMENTS} {str(error).lower()}", line) from None
    except BadFlags as error:
        raise BadFlags(f"in {ARGUMENTS} {error}", line) from None


def record(flags: Iterable[Flag], options: UpdateOptions) -> list[str]:
    """The words that give these options again."""
    return [word for flag in flags if flag.recorded and options[flag] != flag.default for word in flag.words(options)]


def _with_value(name: str, value: str) -> str:
    # A word that starts with a dash would be read as a flag.
    return f"{name}={value}" if re.fullmatch(r"\"?-\S*", value) else f"{name} {value}"


def _quoted(pattern: str) -> str:
    if re.search(r'"|\\\\|\\$', pattern):
        pattern = re.sub(r'["\\]', r"\\\g<0>", pattern)
    return f'"{pattern}"'


def _regex(text: str) -> str:
    text = text.strip('"')
    try:
        re.compile(text)
    except (re.error, RecursionError, OverflowError) as error:
        raise argparse.ArgumentTypeError(f"{text!r} is not a regular expression: {error}") from None
    return text


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadFlags(message)


@cache
def _parser(flags: tuple[Flag, ...]) -> argparse.ArgumentParser:
    parser = _Parser(add_help=False)
    add_flags(parser, flags)
    # Older versions of LLVM's scripts recorded these too.
    parser.add_argument("-v", "--verbose", "-u", "--update-only", "--force-update", action="store_true")
    parser.add_argument("--opt-binary", "--llc-binary", "--tool-binary")
    return parser
