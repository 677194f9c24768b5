"""The ways in which a new version of a test runs less, or forgives more, than the old one."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from litcheck_harness.causes.diff import distance
from litcheck_harness.causes.difference import Difference
from litcheck_harness.filecheck.arguments import stated_arguments
from litcheck_harness.filecheck.options import Options
from litcheck_harness.shell.checkers import PREFIX_FLAG, is_checker
from litcheck_harness.suite.script import RunLine

_STRICT_SWITCHES = ("match_full_lines", "strict_whitespace", "enable_var_scope")
_LENIENT_SWITCHES = ("allow_empty", "allow_unused_prefixes", "allow_deprecated_dag_overlap", "ignore_case")
_VERIFIES = re.compile(r"--?verify(?!-ignore)[-\w]*|-Werror")
_FORGIVES = re.compile(r"(?<![\w-])--?verify-ignore[-\w]*|\|\| *\S+|; *(?:true|:|exit 0)(?!\S)|set \+\w+|%if\b")
_AFFECTS_LATER_LINES = re.compile(
    r"(?:^|[;&|]) *(?:exit\b|set \+|trap |alias |export +(?:PATH|FILECHECK_OPTS)=|\w+ *\(\))"
)
_MAY_FAIL = "a RUN line may fail or be passed over"
_MOST_CANDIDATES = 50

LinePair = tuple[RunLine | None, RunLine | None]


class Weakening(NamedTuple):
    line: int
    differences: tuple[Difference, ...]
    diff: tuple[str, ...]


def weaker(name: str, general: str = "") -> Difference:
    return Difference(name, f"weakened: {general or name}", is_regression=True)


def paired(old: Sequence[RunLine], new: Sequence[RunLine]) -> list[LinePair]:
    """Equal lines belong together, then those with the same tools, then the most alike."""
    unpaired = list(old)
    partners: dict[int, RunLine] = {}
    for key in (lambda line: line.text, _tools):
        keys = [key(line) for line in unpaired]
        for position, line in enumerate(new):
            if position not in partners and key(line) in keys:
                found = keys.index(key(line))
                del keys[found]
                partners[position] = unpaired.pop(found)
    for position, line in enumerate(new):
        if position not in partners and unpaired:
            distances = [distance(each.text, line.text) for each in unpaired[:_MOST_CANDIDATES]]
            partners[position] = unpaired.pop(distances.index(min(distances)))
    pairs: list[LinePair] = [(partners.get(position), line) for position, line in enumerate(new)]
    return pairs + [(line, None) for line in unpaired]


def in_run_lines(pairs: Sequence[LinePair]) -> Iterator[Weakening]:
    """Any change may weaken a line, so one that is not known to is shown too. Prefixes are judged by their checks."""
    for old, new in pairs:
        if old and not new:
            yield Weakening(old.line, (weaker("a RUN line removed"),), (f"-RUN: {old.written}",))
        elif new and not old and _AFFECTS_LATER_LINES.search(new.text):
            difference = weaker("a new RUN line ends the test, or changes its shell", _MAY_FAIL)
            yield Weakening(new.line, (difference,), (f"+RUN: {new.written}",))
        elif old and new:
            differences = tuple(_in_run_line(old, new))
            if not differences and _without_prefixes(old.text) != _without_prefixes(new.text):
                differences = (Difference("a RUN line changed"),)
            # They are written alike where a DEFINE has changed.
            before, after = (old.text, new.text) if old.written == new.written else (old.written, new.written)
            if differences:
                yield Weakening(new.line, differences, (f"-RUN: {before}", f"+RUN: {after}"))


def in_conditions(
    old: Mapping[str, Sequence[str]], new: Mapping[str, Sequence[str]], lines: Sequence[str]
) -> Iterator[Weakening]:
    """Each side has the conditions under each keyword. Any further one means fewer runs, or fewer that count."""
    for keyword, conditions in new.items():
        for condition in conditions:
            if condition not in old.get(keyword, ()):
                places = (number for number, line in enumerate(lines, 1) if keyword in line and condition in line)
                difference = weaker(f"`{keyword} {condition}` added", f"{keyword[:-1]} added")
                yield Weakening(next(places, 1), (difference,), (f"+{keyword} {condition}",))


def _in_run_line(old: RunLine, new: RunLine) -> Iterator[Difference]:
    forgave = _FORGIVES.findall(old.text) + _FORGIVES.findall(old.written)
    for words in dict.fromkeys(_FORGIVES.findall(new.text) + _FORGIVES.findall(new.written)):
        if words not in forgave:
            yield weaker(f"`{words}` added", _MAY_FAIL)
    if _negations(new) > _negations(old):
        yield weaker("`not` added", _MAY_FAIL)
    for flag in sorted(_verifiers(old) - _verifiers(new)):
        yield weaker(f"`{flag}` removed", "a RUN line checks less")

    old_checkers, new_checkers = _checkers(old), _checkers(new)
    if len(new_checkers) < len(old_checkers):
        yield weaker("FileCheck removed", "a RUN line checks less")
    for before, after in zip(old_checkers, new_checkers, strict=False):
        for pattern in before.implicit_check_not:
            if pattern not in after.implicit_check_not:
                yield weaker(f"`--implicit-check-not={pattern}` removed", "a RUN line checks less")
        for switches, verb, first, second in (
            (_STRICT_SWITCHES, "removed", before, after),
            (_LENIENT_SWITCHES, "added", after, before),
        ):
            for switch in switches:
                if getattr(first, switch) and not getattr(second, switch):
                    yield weaker(f"`--{switch.replace('_', '-')}` {verb}", "a RUN line checks less")


def forbidden_by(lines: Sequence[RunLine]) -> set[str]:
    """The patterns of `--implicit-check-not`."""
    return {pattern for line in lines for checker in _checkers(line) for pattern in checker.implicit_check_not}


def _tools(line: RunLine) -> str:
    return " ".join(word for command in line.commands if not is_checker(command.words[0]) for word in command.words)


def _checkers(line: RunLine) -> list[Options]:
    found = []
    for command in line.commands:
        for position, word in enumerate(command.words):
            if is_checker(word):
                found.append(stated_arguments(command.words[position:]).options)
    return found


def _negations(line: RunLine) -> int:
    return sum(command.words[0] in ("not", "!") for command in line.commands)


def _verifiers(line: RunLine) -> set[str]:
    flags = (word.partition("=")[0] for command in line.commands for word in command.words)
    return {f"-{flag.lstrip('-')}" for flag in flags if _VERIFIES.fullmatch(flag)}


def _without_prefixes(text: str) -> list[str]:
    return PREFIX_FLAG.sub("", text).split()
