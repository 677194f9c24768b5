"""Tells the old checks that the generator could have written from those that it could not."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from litcheck_harness.reading.checks import CheckLine
from litcheck_update.edits.code import Text
from litcheck_update.generators.candidate import Candidate

_FENCE = re.compile(r"\s*(?:[;#]|//)\.\s*")
_BOUND = ("NEXT", "SAME", "EMPTY")


class BlockKey(NamedTuple):
    subject: str | None
    prefix: str


Blocks = dict[BlockKey, list[int]]
"""The lines, from 0, of the generated checks of each function under each prefix."""


def wording(check: CheckLine) -> str:
    return " ".join(check.text.split())


def new_blocks(candidate: Candidate, new: Text) -> Blocks:
    blocks: Blocks = {}
    for at, check, subject in candidate.task.kind.checks_by_function(
        new.lines, new.reader, candidate.generator.printed_names
    ):
        if at in candidate.inserted and at in new.checks:
            blocks.setdefault(BlockKey(subject, check.prefix), []).append(at)
    return blocks


def old_blocks(candidate: Candidate, old: Text, new: Text, fresh: Blocks, left_alone: Collection[int]) -> Blocks:
    """For a test that its NOTE line calls generated. What the generator `left_alone` is none of its own."""
    kind, options = candidate.task.kind, candidate.generator.options
    subjects = {
        at: subject
        for at, check, subject in kind.checks_by_function(old.lines, old.reader, candidate.generator.printed_names)
        if subject and at in old.checks and at not in left_alone and check.prefix in candidate.task.prefixes
    }
    if candidate.task.source.keeps_note:
        subjects = dict(_within_the_flags(candidate, old, new, fresh, subjects))
    written: defaultdict[str | None, Counter[str]] = defaultdict(Counter)
    for key, lines in fresh.items():
        written[key.subject].update(wording(new.checks[at]) for at in lines)
    # A line that was loosened by hand, or is in an older style, shows itself by what the new checks have to spare.
    for key, lines in _walk(candidate, old, subjects, {}).items():
        written[key.subject].subtract(wording(old.checks[at]) for at in lines)
    return {
        key: lines
        for key, lines in _walk(candidate, old, subjects, written).items()
        if key.subject in candidate.generator.section_names
        or kind.could_be_block([old.checks[at] for at in lines], options)
    }


def _within_the_flags(
    candidate: Candidate, old: Text, new: Text, fresh: Blocks, subjects: Mapping[int, str]
) -> Iterator[tuple[int, str]]:
    """Leaves out the checks of a sort that the generator never writes for this test."""
    generator, suffixes = candidate.generator, {new.checks[at].suffix for lines in fresh.values() for at in lines}
    binds = not generator.options.filtered or "NEXT" in suffixes
    for at, subject in subjects.items():
        if (
            generator.could_check(subject)
            if subject in generator.section_names
            else binds or old.checks[at].suffix != "NEXT"
        ):
            yield at, subject


def stale_blocks(candidate: Candidate, old: Text, new: Text, fresh: Blocks, failing: Collection[int]) -> Blocks:
    """For a test with no NOTE line: the blocks that fail, and that go line by line as generated ones do."""
    found = candidate.task.kind.checks_by_function(old.lines, old.reader, candidate.generator.printed_names)
    subjects = {at: subject for at, _, subject in found if subject and at in old.checks}
    successors = {key.subject: [new.checks[at] for at in lines] for key, lines in fresh.items()}
    sections = candidate.generator.section_names
    return {
        key: lines
        for key, lines in _walk(candidate, old, subjects, {}).items()
        if key.subject in successors and any(at in failing for at in lines)
        if key.subject in sections or _follows([old.checks[at] for at in lines], successors[key.subject])
    }


def _follows(old: Sequence[CheckLine], new: Sequence[CheckLine]) -> bool:
    """Whether it skips lines only where the new block does: to the same first instruction, or to the same label."""
    before, after = ([check for check in side if check.suffix not in ("LABEL", "SAME")] for side in (old, new))
    if old[0].suffix != "LABEL" or not before or not after:
        return False
    starts_alike = before[0].suffix or before[0].text.split()[:1] == after[0].text.split()[:1]
    landings = {wording(check) for check in after if not check.suffix}
    return bool(starts_alike) and all(check.suffix or wording(check) in landings for check in before[1:])


def _walk(
    candidate: Candidate, old: Text, subjects: Mapping[int, str], spare: Mapping[str | None, Counter[str]]
) -> Blocks:
    blocks: Blocks = {}
    interrupted: set[BlockKey] = set()
    fenced, renamed = _fenced(old), _renamed(candidate, old, subjects)
    for at, subject in subjects.items():
        check = old.checks[at]
        key = BlockKey(subject, check.prefix)
        previous = old.checks[blocks[key][-1]] if key in blocks else None
        if check.suffix in _BOUND and key in interrupted:
            continue
        if subject in candidate.generator.section_names:
            is_generated = at in fenced and not check.suffix
        else:
            is_generated = candidate.task.kind.could_write(check, previous, candidate.generator.options)
            is_generated &= check.suffix != "LABEL" or _may_name(check.text, subject) or at in renamed
        if is_generated or (not check.suffix and subject in spare and spare[subject][wording(check)] > 0):
            # It has shown that the plain check before it only stands where a generated one would.
            if not is_generated and previous and not previous.suffix and spare[subject][wording(previous)] < 0:
                blocks[key].pop()
            blocks.setdefault(key, []).append(at)
            interrupted.discard(key)
        elif check.suffix not in ("NOT", "SAME"):
            interrupted.add(key)
    return blocks


def _may_name(label: str, subject: str) -> bool:
    return not subject.isidentifier() or subject in label or "{{" in label


def _renamed(candidate: Candidate, old: Text, subjects: Mapping[int, str]) -> set[int]:
    """The labels that head the checks of a function that has no other, and name one that is gone."""
    first: dict[BlockKey, int] = {}
    named = set()
    for at, subject in subjects.items():
        check = old.checks[at]
        if check.suffix == "LABEL":
            first.setdefault(key := BlockKey(subject, check.prefix), at)
            named.update([key] if _may_name(check.text, subject) else [])
    unnamed = {at: old.checks[at].text for key, at in first.items() if key not in named}
    return {at for at, label in unnamed.items() if candidate.task.kind.could_label_a_function(label)}


def _fenced(text: Text) -> set[int]:
    """The checks between two `;.` lines, where generators put those of globals."""
    found: set[int] = set()
    start = None
    for at, line in enumerate(text.lines):
        if at not in text.checks:
            is_fence = _FENCE.fullmatch(line)
            found.update(range(start, at) if is_fence and start is not None else ())
            start = at + 1 if is_fence else None
    return found
