"""The review of one test, from an older text of it. Nothing is run, and no configuration is read."""

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from litcheck_harness.problem import Problem
from litcheck_harness.reading.note import find_note
from litcheck_harness.shell.checkers import is_checker
from litcheck_harness.suite.script import NotRunnable, read_stand_in
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.targets.lines import assign_targets
from litcheck_update.edits.edit import Command, Edit
from litcheck_update.kinds.registry import KINDS, kind_named_in
from litcheck_update.review.changes import changes_in
from litcheck_update.review.running import Reviewed
from litcheck_update.testfile.saved import SavedTest, read_test
from litcheck_update.update import Skipped

_GENERATED_PREFIX = re.compile(rb"(?m)^[ \t]*[;#/]+ *([\w-]+)-(?:LABEL|NEXT):")


class _CheckedLine(NamedTuple):
    tools: tuple[str, ...]
    """All of the RUN line but its FileCheck, by which it is known again."""
    targets: tuple[str, ...] = ()
    prefixes: tuple[str, ...] = ()


def review_since(test: SuiteTest, path: str, old_content: bytes) -> Reviewed | Skipped | Problem:
    old, new = SavedTest(path, old_content), read_test(path)
    if isinstance(new, Problem):
        return new
    kind = kind_named_in(find_note(new.lines)) or kind_named_in(find_note(old.lines)) or KINDS["text"]
    with tempfile.TemporaryDirectory(prefix="litcheck-") as folder:
        before, after = (_checked_lines(test, saved, Path(folder, os.path.basename(path))) for saved in (old, new))
    if isinstance(before, Problem):
        return Problem(f"as it was: {before.message}", path)
    if isinstance(after, Problem):
        return after
    commands = list(_paired(before, after))
    # A substitution of the suite's, or a branch of %if, may name prefixes too.
    written = {prefix.decode() for saved in (old, new) for prefix in _GENERATED_PREFIX.findall(saved.content)}
    unnamed = written.difference(*(line.prefixes for line in (*before, *after)))
    commands += (Command((prefix,), (prefix,), (prefix,)) for prefix in sorted(unnamed))
    edit = Edit(old, new.content, kind.name, commands)
    return Reviewed(changes_in(edit) if edit.changes else ())


def _checked_lines(test: SuiteTest, saved: SavedTest, stand_in: Path) -> list[_CheckedLine] | Problem:
    stand_in.write_bytes(saved.content)
    script = read_stand_in(test, str(stand_in))
    if isinstance(script, NotRunnable):
        return Problem(script.reason.removeprefix(f"{test.path}: "), saved.path)
    return [
        _CheckedLine(
            tuple(word for command in line.commands if not is_checker(command.words[0]) for word in command.words),
            targets.names,
            line.prefixes,
        )
        for line, targets in zip(script.lines, assign_targets(script, {}), strict=True)
        if line.prefixes
    ]


def _paired(old: Sequence[_CheckedLine], new: Sequence[_CheckedLine]) -> Iterator[Command]:
    """Lines with the same tools belong together, and the others by their order."""
    unpaired = list(old)
    matched: list[_CheckedLine | None] = []
    for line in new:
        matched.append(same := next((each for each in unpaired if each.tools == line.tools), None))
        if same:
            unpaired.remove(same)
    for before, after in zip(matched, new, strict=True):
        before = before or (unpaired.pop(0) if unpaired else _CheckedLine(()))
        yield Command(after.targets, before.prefixes, after.prefixes)
    yield from (Command(line.targets, line.prefixes, ()) for line in unpaired)
