"""FileCheck wants labels in the order of the output, which need not be that of the test."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from litcheck_update.generators.prefixes import Key
from litcheck_update.generators.task import Run


def common_orders(orders: Mapping[Run, Sequence[Key]], places: Mapping[Key, int]) -> list[tuple[list[Run], list[Key]]]:
    """Groups of runs, each with one order that all its runs keep to, as near to `places` as they allow."""
    groups: list[tuple[list[Run], list[Key]]] = []
    for run, order in orders.items():
        for runs, merged in groups:
            if (together := _merge([*(orders[other] for other in runs), order], places)) is not None:
                runs.append(run)
                merged[:] = together
                break
        else:
            groups.append(([run], list(order)))
    return groups


def _merge(orders: Sequence[Sequence[Key]], places: Mapping[Key, int]) -> list[Key] | None:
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
