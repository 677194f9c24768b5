"""The review of one test, from two texts of it. Nothing is run, and no configuration is read."""

import os
import re
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from litcheck_harness.causes.diff import file_hunks
from litcheck_harness.causes.difference import Difference
from litcheck_harness.lit_adapter.shell_internals import parse_keywords
from litcheck_harness.problem import Problem
from litcheck_harness.reading.note import find_note
from litcheck_harness.suite.conditions import CONDITIONS
from litcheck_harness.suite.script import NotRunnable, RunLine, read_stand_in
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.system.paths import relative_path
from litcheck_harness.targets.lines import assign_targets
from litcheck_update.kinds.registry import KINDS, kind_named_in
from litcheck_update.patch import CommandPrefixes, Patch
from litcheck_update.review.changes import changes_in
from litcheck_update.review.git import Revised
from litcheck_update.review.results import Change
from litcheck_update.review.running import Reviewed
from litcheck_update.review.weakened_checks import checks_under, expected_diagnostics, in_added_checks, in_checks
from litcheck_update.review.weakened_runs import (
    LinePair,
    Weakening,
    forbidden_by,
    in_conditions,
    in_run_lines,
    paired,
    weaker,
)
from litcheck_update.testfile.saved import SavedTest
from litcheck_update.update import Skipped

_DIRECTIVE = re.compile(rb"(?m)^(?:dnl |REM )?[^\w\n]*(?:RUN|CHECK[\w-]*|[\w-]+-(?:LABEL|NEXT|NOT|DAG)):")
_WRITTEN_PREFIX = re.compile(rb"(?m)^[^\w\n]*(?:([\w-]+?)-(?:LABEL|NEXT|SAME|NOT|DAG)|(CHECK)):")
_CONFIGURATION = re.compile(r"lit\.(?:local\.|site\.)?cfg(?:\.py)?(?:\.in)?|litcheck\.yaml")
_CHOOSES_TESTS = re.compile(r"^[^#]*\b(?:unsupported|excludes|suffixes)\b")
_CHANGES_VERDICTS = re.compile(r"pipefail|substitutions|environment|available_features|test_retry")


class _Version(NamedTuple):
    saved: SavedTest
    runs: Sequence[RunLine]
    targets: dict[int, tuple[str, ...]]
    """By the line of the RUN line."""
    conditions: dict[str, list[str]]


def is_reviewed(file: Revised) -> bool:
    """A test, a file of checks that a test reads, or what says which tests are run."""
    return _is_configuration(file) or _DIRECTIVE.search(file.old or file.new or b"") is not None


def review_since(test: SuiteTest, file: Revised) -> Reviewed | Skipped | Problem:
    path = relative_path(file.path)
    old, new = SavedTest(path, file.old or b""), SavedTest(path, file.new or b"")
    if _is_configuration(file):
        return Reviewed(list(_as_changes(path, "the configuration", _in_configuration(old.lines, new.lines))))
    if file.old is None:
        return Skipped("new")
    is_generated = find_note(old.lines) is not None
    if file.new is None:
        deletion = Weakening(1, (weaker("a test deleted"),), (f"@all {len(old.lines):,} lines",))
        return Reviewed(list(_as_changes(path, "the file", [deletion], is_generated)))

    with tempfile.TemporaryDirectory(prefix="litcheck-") as folder:
        before, after = (_read(test, saved, Path(folder, os.path.basename(path))) for saved in (old, new))
    if isinstance(before, Problem):
        return Problem(f"as it was: {before.message}", path)
    if isinstance(after, Problem):
        return after

    pairs = paired(before.runs, after.runs)
    commands = _commands(pairs, before, after)
    in_directives = [*in_run_lines(pairs), *in_conditions(before.conditions, after.conditions, new.lines)]
    in_text = _in_all_checks(commands, old, new, is_generated, forbidden_by(before.runs))
    changes = [
        *_as_changes(path, "the file", _in_move(file), is_generated),
        *_as_changes(path, "the RUN lines", in_directives, is_generated),
        *_as_changes(path, "the checks", in_text, is_generated),
    ]
    if is_generated or find_note(new.lines):
        kind = kind_named_in(find_note(new.lines) or find_note(old.lines), test.suite.settings)
        patch = Patch(old, new.content, kind or KINDS["text"], commands)
        changes += changes_in(patch) if patch.changes else ()
    return Reviewed(changes)


def _read(test: SuiteTest, saved: SavedTest, stand_in: Path) -> _Version | Problem:
    stand_in.write_bytes(saved.content)
    try:
        keywords = parse_keywords(str(stand_in), require_script=False)
    except ValueError as error:
        return Problem(str(error), saved.path)
    conditions = {keyword: list(map(str, keywords[keyword] or ())) for keyword in (*CONDITIONS, "ALLOW_RETRIES:")}
    if not keywords["RUN:"]:
        return _Version(saved, (), {}, conditions)
    script = read_stand_in(test, str(stand_in))
    if isinstance(script, NotRunnable):
        return Problem(script.reason.removeprefix(f"{test.path}: "), saved.path)
    # The triple is read from this version, and not from the working tree's.
    assigned = assign_targets(replace(script, original=""), {})
    targets = {line.line: each.names for line, each in zip(script.lines, assigned, strict=True)}
    runs = [replace(line, text=line.text.replace(str(stand_in), "%s")) for line in script.lines]
    return _Version(saved, runs, targets, conditions)


def _commands(pairs: Sequence[LinePair], before: _Version, after: _Version) -> list[CommandPrefixes]:
    commands = []
    for old, new in pairs:
        old_prefixes, new_prefixes = (line.prefixes if line else () for line in (old, new))
        targets = after.targets[new.line] if new else before.targets[old.line] if old else ()
        if old_prefixes or new_prefixes:
            commands.append(CommandPrefixes(targets, old_prefixes, new_prefixes))

    # A substitution of the suite's, or a branch of %if, may name prefixes too. So may another test, for this file.
    runs = (*before.runs, *after.runs)
    if not commands or any("%if" in line.written or re.search(r"%(?!s\b)", line.text) for line in runs):
        written: set[str] = set()
        for version in (before, after):
            written.update(b"".join(found).decode() for found in _WRITTEN_PREFIX.findall(version.saved.content))
        for prefix in sorted(written.difference(*(line.prefixes for line in runs))):
            commands.append(CommandPrefixes((prefix,), (prefix,), (prefix,)))
    return commands


def _in_all_checks(
    commands: Sequence[CommandPrefixes], old: SavedTest, new: SavedTest, is_generated: bool, forbidden: set[str]
) -> list[Weakening]:
    found = list(in_checks(expected_diagnostics(old.lines), expected_diagnostics(new.lines), is_generated=False))
    for old_prefixes, new_prefixes in dict.fromkeys((each.old_prefixes, each.new_prefixes) for each in commands):
        # The loss of a whole FileCheck command is told once, with its RUN line.
        if old_prefixes and new_prefixes:
            old_checks, new_checks = checks_under(old_prefixes, old.lines), checks_under(new_prefixes, new.lines)
            found += in_checks(old_checks, new_checks, is_generated)
            found += () if is_generated else in_added_checks(old_checks, new_checks, forbidden)
    return list(dict.fromkeys(found))


def _is_configuration(file: Revised) -> bool:
    return _CONFIGURATION.fullmatch(os.path.basename(file.path)) is not None


def _in_configuration(old: Sequence[str], new: Sequence[str]) -> Iterator[Weakening]:
    """It is a program, so only a reader can tell which way the change goes."""
    for gone, come in file_hunks(old, new):
        diff = [f"-{old[at]}" for at in gone if _is_statement(old[at])]
        diff += [f"+{new[at]}" for at in come if _is_statement(new[at])]
        added = [line for line in diff if line.startswith("+") and (any(old) or "suffixes" not in line)]
        if any(map(_CHOOSES_TESTS.match, added)):
            yield Weakening(come.start + 1, (weaker("a configuration may turn tests off"),), tuple(diff))
        elif diff and (any(old) or any(map(_CHANGES_VERDICTS.search, added))):
            yield Weakening(come.start + 1, (Difference("a configuration changed"),), tuple(diff))


def _is_statement(line: str) -> bool:
    return bool(line.partition("#")[0].strip())


def _in_move(file: Revised) -> Iterator[Weakening]:
    """lit picks tests by their suffix, and passes over hidden files and, by custom, `Inputs`."""
    old, new = Path(file.old_path), Path(file.path)
    is_hidden = new.name.startswith(".") and not old.name.startswith(".")
    if is_hidden or old.suffix != new.suffix or new.parts.count("Inputs") > old.parts.count("Inputs"):
        diff = (f"-{relative_path(old)}", f"+{relative_path(new)}")
        yield Weakening(1, (weaker("a test moved to where lit may not run it"),), diff)


def _as_changes(path: str, part: str, weakenings: Iterable[Weakening], is_generated: bool = False) -> Iterator[Change]:
    for line, differences, diff in weakenings:
        yield Change(path, part, part, line, (), 0, 0, differences, diff, hand_written=not is_generated)
