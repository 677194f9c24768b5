"""Chooses the prefixes under which a function is checked, when several RUN lines print it."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import TypeVar

from litcheck_harness.reading.checks import CheckReader
from litcheck_update.generators.task import Function, Run

Reconcile = Callable[[Function, Function], Function | None]
"""Given two texts of a function that differ, one whose checks fit both."""

Key = tuple[str, int]
"""A function's name, and how often the same output has had it before."""

Text = TypeVar("Text")


@dataclass(frozen=True)
class Choice:
    prefix: str
    run: Run
    function: Function


def runs_by_prefix(runs: Sequence[Run]) -> dict[str, list[Run]]:
    sharing: dict[str, list[Run]] = {}
    for run in runs:
        for prefix in dict.fromkeys(run.prefixes):
            sharing.setdefault(prefix, []).append(run)
    return sharing


def by_key(functions: Sequence[Function]) -> dict[Key, Function]:
    seen: Counter[str] = Counter()
    keyed = {}
    for function in functions:
        keyed[function.name, seen[function.name]] = function
        seen[function.name] += 1
    return keyed


def exact_cover(
    texts: Mapping[Run, Text], sharing: Mapping[str, Sequence[Run]], merge: Callable[[Text, Text], Text | None]
) -> Iterator[tuple[str, Run, Text]]:
    """Prefixes whose runs all have the same text, such that no run gets two. Some may get none."""

    def fit(held: Text | None, new: Text | None) -> Text | None:
        return None if held is None or new is None else held if held == new else merge(held, new)

    covered: set[Run] = set()
    for run in texts:
        for prefix in run.prefixes:
            if covered.isdisjoint(sharing[prefix]):
                text = reduce(fit, [texts.get(other) for other in sharing[prefix]])
                if text is not None:
                    covered.update(sharing[prefix])
                    yield prefix, run, text


def prefixes_with_checks(prefixes: Collection[str], lines: Sequence[str], leader: str) -> set[str]:
    checks = map(CheckReader(prefixes, leader).read, lines if prefixes else ())
    return {check.prefix for check in checks if check}


def demanded_prefixes(runs: Sequence[Run], lines: Sequence[str], leader: str) -> set[str]:
    """Those that FileCheck would reject for having no check. A run with no check at all is left to fail."""
    strict = [set(run.prefixes) for run in runs if len(run.prefixes) > 1 and not run.flags.allow_unused_prefixes]
    present = prefixes_with_checks(set[str]().union(*strict), lines, leader)
    return {prefix for prefixes in strict if present & prefixes for prefix in prefixes} - present
