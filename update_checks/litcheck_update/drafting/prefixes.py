"""Chooses the prefixes under which a function is checked, when several RUN lines print it."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import TypeVar

from litcheck_update.drafting.task import Function, Run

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


class UpstreamTable:
    """What each prefix holds of each function, by the rules of LLVM's scripts. None stands for a conflict."""

    def __init__(self, functions: Mapping[Run, Sequence[Function] | None], reconcile: Reconcile) -> None:
        self._runs = list(functions)
        self.held: dict[str, dict[str, Function | None]] = {p: {} for run in functions for p in run.prefixes}
        self.order: dict[str, list[str]] = {}
        for run, printed in functions.items():
            for function in printed or ():
                for prefix in run.prefixes:
                    held = self.held[prefix]
                    if function.name not in held:
                        held[function.name] = None if prefix in self.order else function
                    elif (old := held[function.name]) and old != function:
                        held[function.name] = reconcile(old, function)
            for prefix in run.prefixes if printed is not None else ():
                self.order.setdefault(prefix, [function.name for function in printed or ()])

    def choose(self, name: str) -> Iterator[Choice]:
        lacking = (run for run in self._runs if any(name not in self.held[prefix] for prefix in run.prefixes))
        excluded = {prefix for run in lacking for prefix in run.prefixes}
        written: set[str] = set()
        for run in self._runs:
            for prefix in run.prefixes:
                if prefix in written:
                    break
                if prefix not in excluded and (function := self.held[prefix][name]):
                    written.add(prefix)
                    yield Choice(prefix, run, function)
                    if function.body:
                        break

    def always_in_conflict(self) -> list[str]:
        return [prefix for prefix, held in self.held.items() if held and not any(held.values())]
