"""Recognises a FileCheck command, and reads the two options that the shell and the targets depend on."""

import os
import re
from collections.abc import Iterator, Sequence

_CHECKER = re.compile(r"FileCheck(-\d+)?|filecheck")


def is_checker(program: str) -> bool:
    return _CHECKER.fullmatch(os.path.basename(program)) is not None


def option_values(argv: Sequence[str], *names: str) -> Iterator[str]:
    """The values of LLVM-style options: one dash or two, then `=` or a word of its own."""
    for word, following in zip(argv, [*argv[1:], ""], strict=False):
        name, equals, value = word.partition("=")
        if name.startswith("-") and name.lstrip("-") in names:
            yield value if equals else following


def check_prefixes(argv: Sequence[str]) -> tuple[str, ...]:
    values = option_values(argv, "check-prefix", "check-prefixes")
    return tuple(prefix for value in values for prefix in value.split(",") if prefix) or ("CHECK",)


def input_file(argv: Sequence[str]) -> str | None:
    path = next(option_values(argv, "input-file"), "-")
    return None if path in ("-", "/dev/stdin") else path
