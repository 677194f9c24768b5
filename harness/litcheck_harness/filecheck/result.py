"""What matching found, as data. Offsets are into `Result.input`, which maps them to lines."""

from enum import Enum, IntEnum
from typing import NamedTuple

from litcheck_harness.filecheck.directives import Directive, DirectiveKind
from litcheck_harness.filecheck.pattern import Pattern
from litcheck_harness.filecheck.source import Complaint, Source


class Trace(IntEnum):
    """How much a result records."""

    FAILURES = 0
    MATCHES = 1
    """Also each match, and the range in which each `-NOT` found nothing."""
    EVERYTHING = 2
    """Also the `-DAG` matches that were discarded."""


class MatchType(Enum):
    """The range of an event is the match if there is one, and otherwise the range that was searched."""

    MATCHED = "matched"
    LABEL_FOUND = "label found"
    """A label bounds its block before the block is checked. It is then matched again, as the block's last check."""
    ABSENT = "absent"
    """A `-NOT` found nothing."""
    DISCARDED = "discarded"
    """A `-DAG` match overlapped an earlier one, so the search went on."""
    NOT_FOUND = "not found"
    WRONG_LINE = "wrong line"
    """Follows the `MATCHED` of a `-NEXT`, `-SAME` or `-EMPTY` whose match is misplaced."""
    EXCLUDED = "excluded"
    """A `-NOT` matched."""
    INVALID = "invalid"
    """A variable is undefined, or an expression has no value."""


FAILURES = (MatchType.NOT_FOUND, MatchType.WRONG_LINE, MatchType.EXCLUDED, MatchType.INVALID)


class Event(NamedTuple):
    outcome: MatchType
    directive: Directive
    pattern: Pattern
    start: int
    end: int
    ordinal: int = 1
    """Which match of a `-COUNT` this is."""
    values: tuple[tuple[bytes, bytes], ...] = ()
    """Each variable or expression that the pattern uses, and its value."""
    captures: tuple[tuple[bytes, int, int], ...] = ()
    """Each variable that the match defines, and its range."""
    faults: tuple[Complaint, ...] = ()
    other: tuple[int, int] = (0, 0)
    """For `WRONG_LINE`, the gap since the previous match. For `DISCARDED`, the match that it overlaps."""


class Result(NamedTuple):
    input: Source
    """With whitespace and line ends as FileCheck sees them."""
    events: list[Event]

    @property
    def failures(self) -> list[Event]:
        return [event for event in self.events if event.outcome in FAILURES]

    @property
    def passed(self) -> bool:
        return not self.failures

    @property
    def matches(self) -> list[Event]:
        """Needs `Trace.MATCHES`."""
        return [e for e in self.events if e.outcome is MatchType.MATCHED and e.directive.kind is not DirectiveKind.EOF]

    def intended_match(self, event: Event) -> int | None:
        """The offset of FileCheck's "possible intended match" for a failure. It takes some milliseconds to find."""
        from litcheck_harness.filecheck.fuzzy import closest

        if event.outcome not in (MatchType.NOT_FOUND, MatchType.INVALID) or event.directive.kind is DirectiveKind.NOT:
            return None
        pattern = event.pattern
        example = pattern.fixed or b"".join(part for part in pattern.translate().parts if isinstance(part, bytes))
        return closest(example, self.input.text, event.start, event.end)
