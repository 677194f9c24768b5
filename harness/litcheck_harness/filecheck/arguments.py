"""FileCheck's command line, as a value."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from litcheck_harness.filecheck.flags import FileCheckFlag, Given, read_flags, split_words
from litcheck_harness.filecheck.options import Options
from litcheck_harness.filecheck.source import Complaint, Refusal

# Of several values, the one that stands first here wins.
_DUMPS = ("help", "always", "fail", "never")
_FILTERS = ("all", "annotation-full", "annotation", "error")

_SWITCHES = (
    "allow-deprecated-dag-overlap",
    "allow-empty",
    "allow-unused-prefixes",
    "enable-var-scope",
    "ignore-case",
    "match-full-lines",
    "strict-whitespace",
)
_FLAGS = {
    **dict.fromkeys((*_SWITCHES, "color", "v", "vv"), FileCheckFlag("switch")),
    # Every LLVM tool takes these. They do nothing in a FileCheck that does not crash.
    **dict.fromkeys(
        ("disable-symbolication", "sort-timers", "stats", "stats-json", "track-memory"), FileCheckFlag("switch")
    ),
    **dict.fromkeys(("crash-diagnostics-dir", "info-output-file", "rng-seed"), FileCheckFlag("text")),
    "D": FileCheckFlag("attached"),
    "check-prefix": FileCheckFlag("text"),
    "check-prefixes": FileCheckFlag("list", alias_of="check-prefix"),
    "comment-prefixes": FileCheckFlag("list"),
    "implicit-check-not": FileCheckFlag("text"),
    "input-file": FileCheckFlag("text"),
    "dump-input": FileCheckFlag("text", _DUMPS),
    "dump-input-filter": FileCheckFlag("text", _FILTERS),
    "dump-input-context": FileCheckFlag("number"),
}


class Arguments(NamedTuple):
    options: Options
    check_file: str
    """Empty if none is given."""
    input_file: str
    """`-` for standard input."""
    verbosity: int
    dump_input: str
    dump_filter: str
    dump_context: int
    color: bool | None
    request: str | None
    """`help` or `version`, if that is all that is asked for."""


def parse_arguments(argv: Sequence[str], env: Mapping[str, str]) -> Arguments | Refusal:
    """`argv` starts with the program's name. `FILECHECK_OPTS` is read from `env`."""
    given = read_flags(argv[0], [*split_words(env.get("FILECHECK_OPTS", "")), *argv[1:]], _FLAGS, most_positional=1)
    return Refusal(tuple(map(Complaint, given.errors)), 1) if given.errors else _arguments(given)


def stated_arguments(argv: Sequence[str]) -> Arguments:
    """What a RUN line asks of FileCheck, passing over the words that it would refuse, or that are another program's."""
    return _arguments(read_flags("", argv[1:], _FLAGS, most_positional=len(argv)))


def _arguments(given: Given) -> Arguments:
    options = Options(
        tuple(given.all("check-prefix")),
        tuple(given.all("comment-prefixes")),
        tuple(given.all("implicit-check-not")),
        tuple(given.all("D")),
        **{name.replace("-", "_"): given.is_on(name) for name in _SWITCHES},
    )
    dump = min(given.all("dump-input"), key=_DUMPS.index, default="fail")
    return Arguments(
        options,
        check_file="".join(given.positional),
        input_file=["-", *given.all("input-file")][-1],
        verbosity=2 if given.is_on("vv") else int(given.is_on("v")),
        dump_input=dump,
        dump_filter=min(
            given.all("dump-input-filter"), key=_FILTERS.index, default="all" if dump == "always" else "error"
        ),
        dump_context=max(map(int, given.all("dump-input-context")), default=5),
        color=given.is_on("color") if given.all("color") else None,
        request=given.request,
    )
