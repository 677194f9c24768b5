"""Decides which blocks of checks a test gets, and in which order.

FileCheck wants labels in the order of the output, which need not be that of the test. Say that a test defines `a`, `b`
and `c`, and that the tool prints `a`, `c`, `c.cold` and `b`. Then `a` and one of the others keep their checks in their
own bodies, and each remaining block follows the function that is printed before it.
"""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from litcheck_harness.causes.diff import longest_rising
from litcheck_update.generators.layout import Layout, Site
from litcheck_update.generators.prefixes import Choice, Key, Reconcile, exact_cover
from litcheck_update.generators.task import Function, Run
from litcheck_update.testfile.source import TestSource


@dataclass(frozen=True)
class Slot:
    """The blocks of one function, each under its prefix, and their place."""

    choices: Sequence[Choice]
    site: Site
    is_between_functions: bool = False
    is_set_apart: bool = False
    """Whether a bare comment parts it from any checks before it."""


def plan_in_output_order(
    functions: Mapping[Run, Mapping[Key, Function]],
    layout: Layout,
    source: TestSource,
    sharing: Mapping[str, Sequence[Run]],
    reconcile: Reconcile,
) -> Iterator[Slot]:
    places: dict[Key, int] = {}
    for place, site in enumerate(layout.sites):
        places.setdefault((site.name, 0), place)
    orders = {run: list(printed) for run, printed in functions.items()}
    for runs, order in _common_orders(orders, places):
        for key, site, is_between_functions in _sites_in(order, places, layout, source):
            texts = {run: functions[run][key] for run in runs if key in functions[run]}
            choices = [Choice(*chosen) for chosen in exact_cover(texts, sharing, reconcile)]
            yield Slot(choices, site, is_between_functions, is_set_apart=source.options.include_generated_funcs)


def _sites_in(
    order: Sequence[Key], places: Mapping[Key, int], layout: Layout, source: TestSource
) -> Iterator[tuple[Key, Site, bool]]:
    """As many functions as can keep their own site. The others go between functions, and come with True."""
    sites = {key: layout.sites[places[key]] for key in order if key in places}
    keys = list(sites)
    staying = {keys[position] for position in longest_rising([places[key] for key in keys])}
    last = Site("", layout.top, source.final_options, frozen=True)
    for key in order:
        name = key[0]
        if key in staying:
            last = sites[key]
            yield key, last, False
        elif name == last.name and not last.frozen:
            # It is printed again at once, as by a second pass.
            yield key, last, False
        else:
            last = Site("", last.end or last.at, last.options, frozen=True)
            yield key, Site(name, last.at, last.options, frozen=key in sites and sites[key].frozen), True


def _common_orders(orders: Mapping[Run, Sequence[Key]], places: Mapping[Key, int]) -> list[tuple[list[Run], list[Key]]]:
    """Groups of runs, each with one order that all its runs keep to, as near to `places` as they allow."""
    groups: list[tuple[list[Run], list[Key]]] = []
    for run, order in orders.items():
        for runs, merged in groups:
            together = _merge([orders[other] for other in (*runs, run)], places)
            if together is not None:
                runs.append(run)
                merged[:] = together
                break
        else:
            groups.append(([run], list(order)))
    return groups


def _merge(orders: Sequence[Sequence[Key]], places: Mapping[Key, int]) -> list[Key] | None:
    """A topological sort, in which the earlier place goes first. None if the orders contradict each other."""
    following: defaultdict[Key, list[Key]] = defaultdict(list)
    waiting: Counter[Key] = Counter()
    for first, second in {pair for order in orders for pair in pairwise(order)}:
        following[first].append(second)
        waiting[second] += 1
    keys = {key for order in orders for key in order}
    ready = sorted((places.get(key, -1), key) for key in keys if not waiting[key])
    merged = []
    while ready:
        _, key = heapq.heappop(ready)
        merged.append(key)
        for later in following[key]:
            waiting[later] -= 1
            if not waiting[later]:
                heapq.heappush(ready, (places.get(later, -1), later))
    return merged if len(merged) == len(keys) else None
