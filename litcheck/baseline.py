"""The findings of `lint` and `audit` that a suite already has, so that only new ones fail.

A finding is known by its test, its rule and the text that it is about. Lines may move, and messages be reworded.
"""

import argparse
import json
import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from litcheck_harness.problem import Problem
from litcheck_harness.reports.diagnostic import Diagnostic
from litcheck_harness.reports.layout import counted
from litcheck_harness.system.paths import relative_path
from litcheck_update.testfile.saved import SavedTest, read_test

FORMAT = 1
_Entries = dict[str, list[str]]
"""By the path of a test from the baseline's folder."""


def add_baseline_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--baseline", metavar="FILE", help="leave out the findings that this file lists")
    parser.add_argument("--update-baseline", action="store_true", help="write today's findings into that file")


@dataclass(frozen=True)
class Baseline:
    command: str
    saved: SavedTest | None
    sections: Mapping[str, _Entries]
    takes_all: bool = False

    def new_among(self, path: str, findings: Sequence[Diagnostic]) -> list[Diagnostic]:
        if self.takes_all:
            return []
        known = Counter(self._listed(path))
        new = []
        for finding in findings:
            identity = self._identity(finding)
            if known[identity]:
                known[identity] -= 1
            else:
                new.append(finding)
        return new

    def conclude(self, found: Mapping[str, Sequence[Diagnostic]]) -> str | Problem | None:
        """`found` has every test that was looked at. Updates the file if that was asked for, and says how it stands."""
        if not self.saved:
            return None
        identities = {path: list(map(self._identity, findings)) for path, findings in found.items()}
        if self.takes_all:
            count = sum(map(len, identities.values()))
            return (
                self._write(self.saved, identities)
                or f"Baseline: {counted(count, 'finding')} written to {self.saved.path}"
            )
        listed = gone = 0
        for path, today in identities.items():
            listed += len(self._listed(path))
            gone += (Counter(self._listed(path)) - Counter(today)).total()
        if not listed:
            return None
        note = f"Baseline: {counted(listed - gone, 'known finding')} left out"
        if gone:
            note += f"; {gone} more are gone, and --update-baseline drops them"
        return note

    def _identity(self, finding: Diagnostic) -> str:
        """Users' files hold these, so their form cannot change."""
        if self.command == "lint":
            return f"{finding.rule}: {finding.source_line}"
        function, targets = finding.function or "the test", ", ".join(finding.targets) or "any"
        return f"{finding.rule} in {function} for {targets}: {finding.source_line}"

    def _write(self, saved: SavedTest, identities: Mapping[str, Iterable[str]]) -> Problem | None:
        entries = {}
        for key, listed in self.sections.get(self.command, {}).items():
            if os.path.exists(os.path.join(self._folder, key)):
                entries[key] = listed
        for path, today in identities.items():
            entries[self._key(path)] = sorted(today)
        sections = dict(self.sections)
        sections[self.command] = {key: listed for key, listed in sorted(entries.items()) if listed}
        document = {"format": FORMAT, **dict(sorted(sections.items()))}
        return saved.replace(json.dumps(document, indent=1).encode() + b"\n")

    @property
    def _folder(self) -> str:
        return os.path.dirname(os.path.realpath(self.saved.path)) if self.saved else os.curdir

    def _key(self, path: str) -> str:
        return relative_path(os.path.realpath(path), self._folder)

    def _listed(self, path: str) -> list[str]:
        return self.sections[self.command].get(self._key(path), []) if self.command in self.sections else []


def open_baseline(command: str, flags: argparse.Namespace) -> Baseline | Problem:
    path = flags.baseline
    if path is None and flags.update_baseline:
        return Problem("--update-baseline needs --baseline FILE")
    if path is None:
        return Baseline(command, None, {})
    if not os.path.exists(path):
        if not flags.update_baseline:
            return Problem("no such baseline; --update-baseline makes it", path)
        try:
            Path(path).touch()
        except OSError as error:
            return Problem(f"could not be written: {error.strerror}", path)
    if isinstance(saved := read_test(path), Problem):
        return saved
    sections = _sections(saved)
    return sections if isinstance(sections, Problem) else Baseline(command, saved, sections, flags.update_baseline)


def _sections(saved: SavedTest) -> dict[str, _Entries] | Problem:
    try:
        document = json.loads(saved.content) if saved.content.strip() else {"format": FORMAT}
    except json.JSONDecodeError as error:
        return Problem(f"not a baseline: {error.msg}", saved.path, error.lineno)
    except (UnicodeDecodeError, RecursionError):
        document = None
    if (
        isinstance(document, dict)
        and document.pop("format", None) == FORMAT
        and all(map(_is_section, document.values()))
    ):
        return document
    return Problem(f"not a baseline in format {FORMAT}", saved.path)


def _is_section(entries: object) -> bool:
    if not isinstance(entries, dict):
        return False
    for listed in entries.values():
        if not isinstance(listed, list) or not all(isinstance(identity, str) for identity in listed):
            return False
    return True
