"""The changes of a hand-written test, which are those that `mend` would make."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from litcheck_harness.causes.diff import hunks
from litcheck_harness.causes.difference import Difference
from litcheck_harness.mending.expected.comments import expectations_on
from litcheck_update.patch import Patch
from litcheck_update.review.changes import function_changes, whole_file_change
from litcheck_update.review.results import Change

_PARTICULARS = re.compile(r"'[^']*'|\b\d+\b")
_Expected = tuple[str, str]
"""A severity and a text."""


def changes_in_mend(patch: Patch) -> list[Change]:
    """None is noise: such checks hold too little of the code for a proof.

    Comments that expect diagnostics belong to no function. A test in which one changes is one change, all or nothing.
    """
    changes = function_changes(patch, prover=None)
    differences = set(_diagnostic_differences(patch))
    if differences or not changes:
        differences.update(each for change in changes for each in change.differences if not each.is_noise)
        changes = [whole_file_change(patch, sorted(differences))]
    return [change._replace(hand_written=True) for change in changes]


def _diagnostic_differences(patch: Patch) -> Iterator[Difference]:
    for hunk in patch.hunks:
        if hunk.function is not None:
            continue
        old, new = _expected(patch.saved.lines, hunk.gone), _expected(patch.lines, hunk.come)
        gone, come = list((old - new).elements()), list((new - old).elements())
        for severity, text in come:
            was = next((each for each in gone if each[0] == severity), None)
            if was:
                gone.remove(was)
                yield _rewording(severity, was[1], text)
            else:
                yield Difference(f"a new {severity}: {_PARTICULARS.sub('...', text)}")
        for severity, text in gone:
            yield Difference(f"no {severity} any more: {_PARTICULARS.sub('...', text)}")
        if old and old == new:
            yield Difference("a diagnostic is expected on another line")


def _expected(lines: Sequence[str], span: range) -> Counter[_Expected]:
    return Counter((each.severity, each.text) for at in span for each in expectations_on(lines, at, is_mlir=False))


def _rewording(severity: str, old: str, new: str) -> Difference:
    before, after = old.split(), new.split()
    edits = []
    for gone, come in hunks(before, after):
        edits.append(f'"{" ".join(before[gone.start : gone.stop])}" -> "{" ".join(after[come.start : come.stop])}"')
    general = f"a reworded {severity}: {_PARTICULARS.sub('...', new)}"
    return Difference(f"in the text of {severity}s: {', '.join(edits)}", general)
