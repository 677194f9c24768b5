"""Reads a command line as LLVM's tools do: one dash or two, and a value after `=` or in the next word."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

_TRUE, _FALSE = ("", "true", "TRUE", "True", "1"), ("false", "FALSE", "False", "0")
_REQUESTS = dict.fromkeys(("h", "help", "help-hidden", "help-list", "help-list-hidden"), "help") | {
    "version": "version"
}


class FileCheckFlag(NamedTuple):
    kind: str
    """`switch`, `text`, `list` (of texts, with commas), `number`, or `attached` (as in `-DX=1`)."""
    choices: tuple[str, ...] = ()
    alias_of: str | None = None


class Given(NamedTuple):
    values: dict[str, list[str]]
    positional: list[str]
    request: str | None = None
    errors: tuple[str, ...] = ()

    def all(self, name: str) -> list[str]:
        return self.values.get(name, [])

    def is_on(self, name: str) -> bool:
        return name in self.values and self.values[name][-1] in _TRUE


class _BadValue(Exception):
    pass


def read_flags(program: str, words: Sequence[str], flags: Mapping[str, FileCheckFlag], most_positional: int) -> Given:
    given = Given({}, [])
    errors = []
    tool, hint = program.rpartition("/")[2], f"'{program} --help'"
    rest = iter(words)
    for word in rest:
        if word == "--":
            given.positional.extend(rest)
        elif word == "-" or not word.startswith("-"):
            given.positional.append(word)
        elif (spelled := word[1:].removeprefix("-")) in _REQUESTS:
            return given._replace(request=_REQUESTS[spelled])
        else:
            name, value = _name_and_value(spelled, flags)
            if name not in flags:
                errors.append(f"{tool}: Unknown command line argument '{word}'.  Try: {hint}")
                errors.append(f"{tool}: Did you mean '{_nearest(spelled, flags)}'?")
                continue
            try:
                given.values.setdefault(flags[name].alias_of or name, []).extend(_values(flags[name], value, rest))
            except _BadValue as reason:
                errors.append(f"{tool}: for the {_dashed(name)} option: {reason}")
    if len(given.positional) > most_positional:
        errors.append(f"{tool}: Too many positional arguments specified!")
        errors.append(f"Can specify at most {most_positional} positional arguments: See: {program} --help")
    return given._replace(errors=tuple(errors))


def _dashed(name: str) -> str:
    return f"-{name}" if len(name) == 1 else f"--{name}"


def _name_and_value(spelled: str, flags: Mapping[str, FileCheckFlag]) -> tuple[str, str | None]:
    if spelled[:1] in flags and flags[spelled[0]].kind == "attached":
        return spelled[0], spelled[1:] or None
    name, equals, value = spelled.partition("=")
    if name not in flags and len(set(name)) == 1:
        name = name[0]  # Switches of one letter may be run together.
    return name, value if equals else None


def _values(flag: FileCheckFlag, value: str | None, rest: Iterator[str]) -> list[str]:
    if flag.kind == "switch":
        if value and value not in _TRUE + _FALSE:
            raise _BadValue(f"'{value}' is invalid value for boolean argument! Try 0 or 1")
        return [value or ""]
    if value is None and flag.kind != "attached":
        value = next(rest, None)
    if value is None:
        raise _BadValue("requires a value!")
    if flag.choices and value not in flag.choices:
        raise _BadValue(f"Cannot find option named '{value}'!")
    if flag.kind == "number":
        return [str(_unsigned(value))]
    return value.split(",") if flag.kind == "list" else [value]


def _unsigned(text: str) -> int:
    if re.fullmatch(r"0[xX][0-9a-fA-F]{1,99}|0[bB][01]{1,99}|0o?[0-7]{1,99}|0|[1-9][0-9]{0,99}", text):
        number = int(text, 8 if text.isdigit() and text.startswith("0") else 0)
        if number < 2**32:
            return number
    raise _BadValue(f"'{text}' value invalid for uint argument!")


def _nearest(spelled: str, flags: Mapping[str, FileCheckFlag]) -> str:
    from litcheck_harness.filecheck.fuzzy import edit_distance

    name, equals, value = spelled.partition("=")
    nearest = min([*flags, *_REQUESTS], key=lambda known: edit_distance(known, name))
    return _dashed(nearest + (equals + value if value and nearest in flags else ""))


def split_words(text: str) -> list[str]:
    """As LLVM splits an environment variable or a response file: a backslash escapes even within single quotes."""
    if not text:
        return []
    quoted = r"""\\(.)|"((?:\\.|[^"])*)"?|'((?:\\.|[^'])*)'?"""

    def unquote(found: re.Match[str]) -> str:
        return found[1] or re.sub(r"(?s)\\(.)", r"\1", found[2] or found[3] or "")

    words = re.finditer(rf"(?s)(?:{quoted}|[^ \t\r\n])+", text)
    return [*filter(None, (re.sub(f"(?s){quoted}", unquote, word[0]) for word in words))]
