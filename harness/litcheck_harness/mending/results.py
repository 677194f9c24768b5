"""What mending gives back."""

from collections.abc import Sequence
from typing import NamedTuple


class LineEdit(NamedTuple):
    """Replaces `removed` lines of a test, of which there may be none."""

    start: int
    """From 0."""
    removed: int
    added: tuple[bytes, ...]


class Obstacle(NamedTuple):
    """Why a person has to judge a failure."""

    line: int | None
    """Of the test, from 1."""
    reason: str
    found: tuple[int, int] | None = None
    """The offsets of the text that a `-NOT` forbids."""


def edited(lines: Sequence[bytes], edits: Sequence[LineEdit]) -> list[bytes]:
    """The edits are in order, and do not overlap."""
    result: list[bytes] = []
    done = 0
    for edit in edits:
        result += lines[done : edit.start]
        result += edit.added
        done = edit.start + edit.removed
    return [*result, *lines[done:]]
