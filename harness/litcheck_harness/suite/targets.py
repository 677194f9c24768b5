"""Which target each RUN line is for, and which lines a target needs.

A line is for a target of `litcheck.yaml` if it has all that target's flags. Otherwise its target is the FileCheck
prefix that it shares with the fewest other lines. A line with neither goes with the lines that it shares files with.
"""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from litcheck_harness.shell.checkers import option_values
from litcheck_harness.suite.script import RunLine, Script


class LineTargets(NamedTuple):
    names: tuple[str, ...]
    """The targets that the line's result counts for."""
    aliases: frozenset[str]
    """Every name that selects the line: its targets and its prefixes."""
    sources: frozenset[int]
    """The positions of the lines that write files that it reads."""


def assign_targets(script: Script, declared: Mapping[str, Sequence[str]]) -> list[LineTargets]:
    """One entry for each line of the script."""
    prefixes = [tuple(prefix for prefix in line.prefixes if prefix != "CHECK") for line in script.lines]
    uses = Counter(prefix for listed in prefixes for prefix in set(listed))
    sources = list(_sources(script.lines))
    by_flags: list[tuple[str, ...]] = []
    for line, read in zip(script.lines, sources, strict=True):
        by_flags.append(_declared_targets(line, declared) or _union(by_flags[source] for source in sorted(read)))
    names = [
        flagged or ((min(reversed(listed), key=uses.__getitem__),) if listed else ())
        for flagged, listed in zip(by_flags, prefixes, strict=True)
    ]
    own = list(names)
    for position in reversed(range(len(names))):
        for source in sources[position]:
            if not own[source] and not script.lines[source].prefixes:
                names[source] = _union([names[position], names[source]])
    return [
        LineTargets(named, frozenset([*mine, *listed]), read)
        for named, mine, listed, read in zip(names, own, prefixes, sources, strict=True)
    ]


def select_lines(script: Script, targets: Sequence[LineTargets], wanted: frozenset[str]) -> dict[int, bool]:
    """The positions to run, each with whether it is a wanted line (True) or only prepares one (False)."""
    chosen = {position: True for position, line in enumerate(targets) if line.aliases & wanted}
    for position in reversed(range(max(chosen, default=-1) + 1)):
        # What a line does beyond the files that it names is unknown, so one that is nobody's is run.
        if not targets[position].names and not script.lines[position].prefixes:
            chosen.setdefault(position, False)
        if position in chosen:
            for source in targets[position].sources:
                chosen.setdefault(source, False)
    return dict(sorted(chosen.items()))


def _union(groups: Iterator[tuple[str, ...]] | Sequence[tuple[str, ...]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for group in groups for name in group))


def _declared_targets(line: RunLine, declared: Mapping[str, Sequence[str]]) -> tuple[str, ...]:
    found = []
    for command in line.commands if declared else ():
        given = _settings(command.words) | _plain(command.words)
        fitting = {name: flags for name, listed in declared.items() if (flags := _flags(listed)) <= given}
        # Of `-mcpu=a` and `-mcpu=a -mattr=+b`, a line with both flags is for the second.
        found.append(tuple(name for name in fitting if not any(fitting[name] < other for other in fitting.values())))
    return _union(found)


def _plain(words: Sequence[str]) -> set[str]:
    return {word.lstrip("-") for word in words}


def _pairs(words: Sequence[str]) -> list[tuple[str, str]]:
    pairs = pairwise(words)
    return [(flag, value) for flag, value in pairs if flag[:1] == "-" and "=" not in flag and value[:1] != "-"]


def _settings(words: Sequence[str]) -> set[str]:
    """`-mcpu fiji` spelt as `mcpu=fiji`."""
    return {f"{flag.lstrip('-')}={value}" for flag, value in _pairs(words)}


def _flags(words: Sequence[str]) -> set[str]:
    return _settings(words) | (_plain(words) - _plain([word for pair in _pairs(words) for word in pair]))


def _sources(lines: Sequence[RunLine]) -> Iterator[frozenset[int]]:
    writers: dict[str, list[int]] = {}
    for position, line in enumerate(lines):
        written = dict(_written_files(line))
        named = {name for name in _named_files(line) if written.get(name, True)}
        yield frozenset(source for name in named for source in writers.get(name, ()))
        for name, appended in written.items():
            writers[name] = [*(writers.get(name, ()) if appended else ()), position]
            writers.setdefault(os.path.dirname(name), []).append(position)


def _written_files(line: RunLine) -> Iterator[tuple[str, bool]]:
    """Each with whether what it held before still matters."""
    read = [redirect.target for c in line.commands for redirect in c.redirects if redirect.operator == ("<",)]
    for command in line.commands:
        outputs = list(option_values(command.words, "o"))
        outputs += command.words[1:] if command.words[0] == "tee" else ()
        found = [(name, command.words.count(name) > 1) for name in outputs if not name.startswith("-")]
        found += [(r.target, r.operator[0] == ">>") for r in command.redirects if r.operator[0] not in ("<", ">&")]
        yield from ((name, kept or name in read) for name, kept in found if name != os.devnull)


def _named_files(line: RunLine) -> Iterator[str]:
    for command in line.commands:
        yield from (name for word in command.words if (name := word.rpartition("=")[2]))
        yield from (redirect.target for redirect in command.redirects)
