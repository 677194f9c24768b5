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
from typing import Protocol, TypeVar

from litcheck_harness.problem import Problem
from litcheck_update.testfile.saved import SavedTest, read_test

FORMAT = 1
_Entries = dict[str, list[str]]
"""By the path of a test from the baseline's folder."""


class _Known(Protocol):
    @property
    def identity(self) -> str: ...


_Finding = TypeVar("_Finding", bound=_Known)


def add_baseline_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--baseline", metavar="FILE", help="leave out the findings that this file lists")
    parser.add_argument("--update-baseline", action="store_true", help="write today's findings into that file")


@dataclass(frozen=True)
class Baseline:
    command: str
    saved: SavedTest | None
    sections: Mapping[str, _Entries]
    takes_all: bool = False

    def new_among(self, path: str, findings: Sequence[_Finding]) -> list[_Finding]:
        if self.takes_all:
            return []
        known = Counter(self._listed(path))
        new = []
        for finding in findings:
            known[finding.identity] -= 1
            if known[finding.identity] < 0:
                new.append(finding)
        return new

    def conclude(self, found: Mapping[str, Sequence[_Known]]) -> str | Problem | None:
        """`found` has every test that was looked at. Updates the file if that was asked for, and says how it stands."""
        if not self.saved:
            return None
        name, identities = self.saved.path, {path: [each.identity for each in own] for path, own in found.items()}
        if self.takes_all:
            problem = self._write(self.saved, identities)
            return problem or f"Baseline: {sum(map(len, identities.values()))} findings written to {name}"
        listed = sum(len(self._listed(path)) for path in found)
        gone = sum((Counter(self._listed(path)) - Counter(own)).total() for path, own in identities.items())
        advice = f"; {gone} more are gone, and --update-baseline drops them" if gone else ""
        return f"Baseline: {listed - gone} known findings left out{advice}" if listed else None

    def _write(self, saved: SavedTest, identities: Mapping[str, Iterable[str]]) -> Problem | None:
        old = self.sections.get(self.command, {})
        entries = {key: own for key, own in old.items() if os.path.exists(os.path.join(self._folder, key))}
        entries |= {self._key(path): sorted(own) for path, own in identities.items()}
        sections = {**self.sections, self.command: {key: own for key, own in sorted(entries.items()) if own}}
        return saved.replace(
            json.dumps({"format": FORMAT, **dict(sorted(sections.items()))}, indent=1).encode() + b"\n"
        )

    @property
    def _folder(self) -> str:
        return os.path.dirname(os.path.realpath(self.saved.path)) if self.saved else os.curdir

    def _key(self, path: str) -> str:
        return os.path.relpath(os.path.realpath(path), self._folder)

    def _listed(self, path: str) -> list[str]:
        return self.sections[self.command].get(self._key(path), []) if self.command in self.sections else []


def open_baseline(command: str, flags: argparse.Namespace) -> Baseline | Problem:
    path = flags.baseline
    if path is None:
        return (
            Problem("--update-baseline needs --baseline FILE") if flags.update_baseline else Baseline(command, None, {})
        )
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
    lists = entries.values() if isinstance(entries, dict) else [None]
    return all(isinstance(own, list) and all(isinstance(each, str) for each in own) for own in lists)
