"""The flags of each kind of check: how they are read, and how the NOTE line records them."""

import argparse
import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, NoReturn

from litcheck_update.testfile.options import Changes, Filter, Options


@dataclass(frozen=True)
class Flag:
    name: str
    field: str
    help: str
    takes: Literal["nothing", "word", "number", "filter", "regexes", "globals"] = "nothing"
    value: bool = True
    """What a flag that takes nothing sets."""
    alias: str | None = None
    recorded: bool = True


_TOOL = Flag("--tool", "tool", "the tool whose RUN lines get checks, if it is not opt or llc", "word")
_FUNCTION = Flag("--function", "function", "rewrite the checks of this function only", "word")
_RESET = Flag("--reset-variable-names", "reset_variable_names", "forget the old names", recorded=False)
_FILTERS = (
    Flag("--filter", "filters", "check only the lines that match", "filter"),
    Flag("--filter-out", "filters", "do not check the lines that match", "filter"),
    Flag("--filter-out-after", "filters", "check nothing after the first line that matches", "filter"),
)
_SWITCHES = (
    Flag("--enable", "enabled", "rewrite checks (the default)"),
    Flag("--disable", "enabled", "rewrite nothing until a `UTC_ARGS: --enable` comment", value=False),
)
_SHARED = (
    *_FILTERS,
    Flag("--include-generated-funcs", "include_generated_funcs", "check every function printed, at the file's end"),
    *_SWITCHES,
    Flag("--replace-value-regex", "replace_value_regex", "check matching IR text by this pattern", "regexes"),
    Flag("--prefix-filecheck-ir-name", "prefix_filecheck_ir_name", "put this before names such as %%tmp1", "word"),
    Flag("--global-value-regex", "global_value_regex", "check only the globals that match", "regexes"),
    Flag("--global-hex-value-regex", "global_hex_value_regex", "write these globals' integers in hex", "regexes"),
    Flag("--no-generate-body-for-unused-prefixes", "list_unused_prefixes", "do not list unused prefixes", value=False),
    Flag("--version", "version", "the format of the checks, 1 to 7 (5 for a new test)", "number"),
)

FLAGS = {
    "ir": (
        _TOOL,
        _FUNCTION,
        Flag("-p", "preserve_names", "check IR names literally", alias="--preserve-names"),
        Flag("--function-signature", "function_signature", "check signatures (always, from version 2)"),
        Flag("--scrub-attributes", "scrub_attributes", "do not check a #N that ends an instruction"),
        Flag("--check-attributes", "check_attributes", "check the `Function Attrs:` comment"),
        Flag("--check-globals", "check_globals", "check globals, attribute groups and metadata", "globals"),
        Flag("--check-inst-comments", "check_inst_comments", "check the comments on instructions"),
        _RESET,
        *_SHARED,
    ),
    "analysis": (_FUNCTION, *_SHARED),
    "assembly": (
        _FUNCTION,
        Flag("--extra_scrub", "extra_scrub", "recorded for LLVM's script; it has no effect there or here"),
        Flag("--x86_scrub_sp", "x86_scrub_sp", "match any stack offset (the default)"),
        Flag("--no_x86_scrub_sp", "x86_scrub_sp", "check stack offsets", value=False),
        Flag("--x86_scrub_rip", "x86_scrub_rip", "match any symbol before (%%rip)"),
        Flag("--no_x86_scrub_rip", "x86_scrub_rip", "check the symbol before (%%rip) (the default)", value=False),
        Flag("--no_x86_scrub_mem_shuffle", "x86_scrub_mem_shuffle", "check operands of memory shuffles", value=False),
        _TOOL,
        Flag("--default-march", "default_march", "the target of RUN lines that name none", "word"),
        *_SHARED,
    ),
    "mir": (_FUNCTION, Flag("--print-fixed-stack", "print_fixed_stack", "check the fixed stack"), *_SHARED),
    "mlir": (_FUNCTION, _RESET, *_FILTERS, *_SWITCHES),
    "text": (*_FILTERS, *_SWITCHES),
}
ALL_FLAGS = tuple(dict.fromkeys(flag for flags in FLAGS.values() for flag in flags))


class BadFlags(Exception):
    pass


def add_flags(parser: "argparse._ActionsContainer", flags: Iterable[Flag]) -> None:
    for flag in flags:
        names = filter(None, [flag.name, flag.alias])
        parser.add_argument(*names, dest=flag.field, default=argparse.SUPPRESS, help=flag.help, **_arguments(flag))


def changes_in(parsed: argparse.Namespace) -> Changes:
    given = {flag.field: getattr(parsed, flag.field) for flag in ALL_FLAGS if hasattr(parsed, flag.field)}
    return {field: tuple(value) if isinstance(value, list) else value for field, value in given.items()}


def read_flags(kind: str, text: str) -> Changes:
    """The flags after a `UTC_ARGS:`. Raises BadFlags."""
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise BadFlags(str(error).lower()) from None
    return changes_in(_parser(kind).parse_args(words))


def record(kind: str, options: Options) -> list[str]:
    """The words that give these options again, in the order and the spelling of LLVM's scripts."""
    return [word for flag in FLAGS[kind] if flag.recorded for word in _words(flag, options, kind)]


def _words(flag: Flag, options: Options, kind: str) -> Iterator[str]:
    value = getattr(options, flag.field)
    if value == getattr(Options, flag.field) or (flag is _TOOL and kind == "ir" and value == "opt"):
        return
    if flag.takes == "nothing":
        if value == flag.value and not (flag.field == "function_signature" and options.version >= 2):
            yield flag.name
    elif flag.takes == "globals":
        if value != options.default_globals:
            yield from [flag.name] if value == "all" and options.version < 4 else [flag.name, value]
    elif flag.takes == "regexes":
        yield from [flag.name, *map(_quoted, value)]
    elif flag.takes != "filter":
        yield _with_value(flag.name, shlex.quote(str(value)) if re.search(r"[\s'\"\\]", str(value)) else str(value))
    elif flag is _FILTERS[0]:
        yield from (_with_value(name, _quoted(pattern)) for name, pattern in value)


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


def _arguments(flag: Flag) -> dict[str, Any]:
    kinds: dict[str, dict[str, Any]] = {
        "nothing": {"action": "store_const", "const": flag.value},
        "word": {"metavar": "NAME"},
        "number": {"metavar": "N", "type": int},
        "filter": {"metavar": "REGEX", "action": "append", "type": lambda text: Filter(flag.name, _regex(text))},
        "regexes": {"metavar": "REGEX", "nargs": "+", "type": _regex},
        "globals": {"nargs": "?", "const": "all", "choices": ["none", "smart", "all"]},
    }
    return kinds[flag.takes]


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise BadFlags(message)


@cache
def _parser(kind: str) -> argparse.ArgumentParser:
    parser = _Parser(add_help=False)
    add_flags(parser, FLAGS[kind])
    # Older versions of LLVM's scripts recorded these too.
    parser.add_argument("-v", "--verbose", "-u", "--update-only", "--force-update", action="store_true")
    parser.add_argument("--opt-binary", "--llc-binary", "--tool-binary")
    return parser
