"""Recognises a FileCheck command, and reads its flags with FileCheck's own parser."""

import re
from collections.abc import Iterator, Sequence

from litcheck_harness.filecheck.arguments import stated_arguments
from litcheck_harness.system.current import host

_CHECKER = re.compile(r"FileCheck(-\d+)?|filecheck")
PREFIX_FLAG = re.compile(r"""(?P<dashes>--?)check-prefix(?:es)?(?:=| +)(?P<quote>["']?)(?P<list>[\w,-]+)(?P=quote)""")
"""For RUN lines as text: those that are edited, and those that the shell never sees as commands."""


def is_checker(program: str) -> bool:
    return _CHECKER.fullmatch(host.program_name(program)) is not None


def option_values(argv: Sequence[str], *names: str) -> Iterator[str]:
    """The values of LLVM-style options: one dash or two, then `=` or a word of its own."""
    for word, following in zip(argv, [*argv[1:], ""], strict=False):
        name, equals, value = word.partition("=")
        if name.startswith("-") and name.lstrip("-") in names:
            yield value if equals else following


def check_prefixes(argv: Sequence[str]) -> tuple[str, ...]:
    return stated_arguments(argv).options.prefixes


def prefixes_named_in(text: str) -> list[str]:
    return [prefix for flag in PREFIX_FLAG.finditer(text) for prefix in flag["list"].split(",") if prefix]


def input_file(argv: Sequence[str]) -> str | None:
    path = stated_arguments(argv).input_file
    return None if path in ("-", "/dev/stdin") else path
