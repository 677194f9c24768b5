"""Keeps count of what has been accepted, from one call to the next. Nothing here runs or writes anything.

An acceptance is recorded in each change that the group had at the time. So it never reaches a change that came later.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from litcheck_harness.causes.difference import Difference
from litcheck_update.review.results import Change, Group, Place, Review

Fingerprints = dict[str, frozenset[str]]
"""For each function of one test, those of its changes."""


def by_place(changes: Iterable[Change]) -> dict[Place, list[Change]]:
    found: dict[Place, list[Change]] = defaultdict(list)
    for change in changes:
        found[change.place].append(change)
    return found


def fingerprints(changes: Iterable[Change]) -> Fingerprints:
    """The changes are those of one test."""
    found = {}
    for (_, function), own in by_place(changes).items():
        found[function] = frozenset(change.fingerprint for change in own)
    return found


def with_accepted(review: Review, groups: Sequence[Group], tests: Collection[str]) -> Review:
    """The review in which these groups are accepted, as far as they lie in these tests."""
    accepted: dict[Change, set[Difference]] = defaultdict(set)
    for group in groups:
        for change in group.changes:
            accepted[change].update(group.cause.differences.intersection(change.differences))
    changes = []
    for change in review.changes:
        if change.test in tests:
            change = change._replace(accepted=change.accepted | accepted[change])
        changes.append(change)
    return replace(review, changes=changes)


def ready(review: Review, tests: Collection[str]) -> dict[str, Fingerprints]:
    """The functions of these tests that have no difference left to accept."""
    found: dict[str, Fingerprints] = defaultdict(dict)
    for (test, _), changes in by_place(review.changes).items():
        if test in tests and not review.is_undecided(changes[0]):
            found[test].update(fingerprints(changes))
    return found


def with_outcome(review: Review, written: Collection[Place], outdated: Collection[Place]) -> Review:
    """The review once some functions are written. Those that are `outdated` are no longer accepted."""
    changes, done = [], list(review.written)
    for change in review.changes:
        if change.place in written:
            done.append(change._replace(diff=()))
        elif change.place in outdated:
            changes.append(change._replace(accepted=frozenset()))
        else:
            changes.append(change)
    left = {change.test for change in changes}
    warnings = [warning for warning in review.warnings if warning.path in left]
    return replace(review, changes=changes, written=done, warnings=warnings)


def continued(fresh: Review, earlier: Review) -> Review:
    """The fresh review, with what was accepted of the very same changes in the earlier one."""
    present = {(change.place, change.fingerprint) for change in fresh.changes}
    if any((change.place, change.fingerprint) in present for change in earlier.written):
        return fresh  # The tests were restored, which takes it all back.
    accepted = {(change.place, change.fingerprint): change.accepted for change in earlier.changes}
    if present.isdisjoint(accepted):
        return fresh
    changes = []
    for change in fresh.changes:
        changes.append(change._replace(accepted=accepted.get((change.place, change.fingerprint), frozenset())))
    return replace(fresh, changes=changes, written=earlier.written)
