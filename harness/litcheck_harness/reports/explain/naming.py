"""Says for which prefixes and targets each failure holds, and says once what several of them share."""

from collections import Counter
from collections.abc import Iterable

from litcheck_harness.execution.transcript import LineRecord, Transcript
from litcheck_harness.reports.diagnostic import Diagnostic

_DEFAULT_PREFIX = "CHECK"


def with_targets(diagnostic: Diagnostic, record: LineRecord, transcript: Transcript) -> Diagnostic:
    """Names the RUN line as its author does, by its own prefix, and then its processor: `GFX8 (fiji)`.

    The prefix of a failed check stays beside that only where it says more, as one that RUN lines share does.
    """
    own_prefix = _own_prefix(record, transcript)
    others = [target for target in record.targets if target != own_prefix]
    targets = record.targets
    if own_prefix and not any(target.split()[0] == own_prefix for target in others):
        targets = (f"{own_prefix} ({', '.join(others)})" if others else own_prefix,)
    prefixes = [prefix for prefix in diagnostic.prefixes if prefix not in (own_prefix, _DEFAULT_PREFIX)]
    return diagnostic._replace(targets=targets, prefixes=tuple(prefixes))


def _own_prefix(record: LineRecord, transcript: Transcript) -> str | None:
    """The one that the fewest RUN lines have. Among equals it is the last, since authors put the narrowest there."""
    uses: Counter[str] = Counter()
    for other in transcript.lines:
        uses.update(set(other.line.prefixes))
    for line, _ in transcript.not_reached:
        uses.update(set(line.prefixes))
    candidates = [prefix for prefix in reversed(record.line.prefixes) if prefix != _DEFAULT_PREFIX]
    return min(candidates, key=uses.__getitem__, default=None)


def merged(diagnostics: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
    """Targets that fail in the same way share one diagnostic, which is that of the first.

    They need not share their checks: GFX7 and GFX8 may each have a block, and the same diff.
    """
    kept: list[Diagnostic] = []
    positions: dict[object, list[int]] = {}
    for diagnostic in diagnostics:
        alike = positions.setdefault((diagnostic.path, diagnostic.message, _substance(diagnostic)), [])
        position = next((at for at in alike if _can_share(kept[at], diagnostic)), None)
        if position is None:
            alike.append(len(kept))
            kept.append(diagnostic)
        else:
            first = kept[position]
            targets = dict.fromkeys(first.targets + diagnostic.targets)
            prefixes = dict.fromkeys(first.prefixes + diagnostic.prefixes)
            kept[position] = first._replace(targets=tuple(targets), prefixes=tuple(prefixes))
    return tuple(kept)


def _substance(diagnostic: Diagnostic) -> tuple[tuple[str, str], ...]:
    """The lines that differ, or else what a tool said. The lines around them, and the command, vary with the target."""
    rows = [row for row in diagnostic.rows if row.kind in ("expected", "actual")]
    if not rows:
        rows = [row for row in diagnostic.rows if row.kind == "context"]
    return tuple((row.kind, row.text) for row in rows)


def _can_share(first: Diagnostic, second: Diagnostic) -> bool:
    """Two like failures of one target, at different lines, are two failures."""
    if first.line == second.line:
        return True
    return bool(first.targets and second.targets) and set(first.targets).isdisjoint(second.targets)
