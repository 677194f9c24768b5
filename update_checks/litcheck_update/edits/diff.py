"""A unified diff of a whole test, in time that grows with its length and not with its square."""

from collections.abc import Iterator, Sequence

from litcheck_harness.causes.diff import Hunk, file_hunks

_CONTEXT = 3


def unified(old: Sequence[str], new: Sequence[str], path: str) -> Iterator[str]:
    groups: list[list[Hunk]] = []
    for hunk in file_hunks(old, new):
        if groups and hunk.gone.start - groups[-1][-1].gone.stop <= 2 * _CONTEXT:
            groups[-1].append(hunk)
        else:
            groups.append([hunk])
    yield from (f"--- {path}", f"+++ {path}") if groups else ()
    for group in groups:
        above, below = min(_CONTEXT, group[0].gone.start), min(_CONTEXT, len(old) - group[-1].gone.stop)
        before, after = (range(a.start - above, z.stop + below) for a, z in zip(group[0], group[-1], strict=True))
        yield f"@@ -{before.start + bool(before)},{len(before)} +{after.start + bool(after)},{len(after)} @@"
        at = before.start
        for gone, come in group:
            yield from (f" {line}" for line in old[at : gone.start])
            yield from (f"-{old[position]}" for position in gone)
            yield from (f"+{new[position]}" for position in come)
            at = gone.stop
        yield from (f" {line}" for line in old[at : before.stop])
