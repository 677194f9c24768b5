"""Writes a `litcheck.yaml` and a first test that passes, or nothing."""

import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

import yaml

from litcheck.console import command_session
from litcheck.starting.command import SuiteCommand, suite_command
from litcheck.starting.first_test import FirstTest, write_first_test
from litcheck_harness.problem import Problem
from litcheck_harness.runner.scheduler import Scheduler
from litcheck_harness.suite.options import SuiteOptions
from litcheck_harness.suite.settings import FILE_NAME
from litcheck_harness.workers.pool import Lost
from litcheck_update.testfile.saved import SavedTest, read_test

_PLACEHOLDER = SuiteCommand("echo hello > %t && cat %t", {})
"""In a pipeline lit starts the system's own `echo`, and Windows has none."""
_SECONDS = 60
"""A command that waits for something should not hang `init`."""


class NewSuite(NamedTuple):
    settings: Path
    test: Path
    first: FirstTest
    excluded: Sequence[str]


def start_suite(folder: Path, command: str | None, example: Path | None, leader: str | None) -> NewSuite | Problem:
    source = _read_example(example)
    if isinstance(source, Problem):
        return source
    suffix = (example and example.suffix) or ".test"
    path = _free_path(folder, example.stem if example else "first", suffix)
    run = suite_command(command, folder, example) if command else _PLACEHOLDER
    settings: dict[str, object] = {"suffixes": [suffix], **run.settings}
    excluded = _without_run_lines(folder, suffix)
    if excluded:
        settings["excludes"] = excluded
    with ExitStack() as undo:
        _make_folder(folder, undo)
        for new in (folder / FILE_NAME, path):
            new.touch(exist_ok=False)
            undo.callback(new.unlink)
        _write_settings(folder, settings)
        first = _write_test(path, source, run.text, leader)
        if isinstance(first, Problem):
            return first
        if first.kind == "text":  # No output is taken for plain text unless the suite says so.
            _write_settings(folder, {**settings, "kinds": {suffix: first.kind}})
        undo.pop_all()
    return NewSuite(folder / FILE_NAME, path, first, excluded)


def _read_example(example: Path | None) -> SavedTest | Problem:
    if example is None:
        return SavedTest("", b"")
    source = read_test(str(example))
    if isinstance(source, Problem):
        return source
    if b"\0" in source.content:
        return Problem("an example must be text in UTF-8, since its checks go into it as comments", source.path)
    for number, line in enumerate(source.lines, 1):
        if "RUN:" in line:
            return Problem("the example is a test already; give one without RUN lines", source.path, number)
    return source


def _free_path(folder: Path, stem: str, suffix: str) -> Path:
    stem = stem.lstrip(".")  # lit passes over a hidden file.
    path = folder / f"{stem}{suffix}"
    number = 1
    while os.path.lexists(path):
        number += 1
        path = folder / f"{stem}-{number}{suffix}"
    return path


def _without_run_lines(folder: Path, suffix: str) -> list[str]:
    """The files that are in the folder already, and that lit would take for broken tests."""
    names = set()
    for here, subfolders, files in os.walk(folder):
        subfolders[:] = [name for name in subfolders if not name.startswith(".") and name != "Inputs"]
        for name in files:
            path = Path(here, name)
            if name.endswith(suffix) and path.is_file() and b"RUN:" not in path.read_bytes():
                names.add(name)
    return sorted(names)


def _make_folder(folder: Path, undo: ExitStack) -> None:
    for each in (*reversed(folder.parents), folder):
        if not each.is_dir():
            each.mkdir()
            undo.callback(_remove_if_empty, each)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _write_settings(folder: Path, settings: Mapping[str, object]) -> None:
    text = yaml.safe_dump(dict(settings), sort_keys=False, default_flow_style=None, allow_unicode=True)
    (folder / FILE_NAME).write_text(text, encoding="utf-8", newline="\n")


def _write_test(path: Path, source: SavedTest, command: str, leader: str | None) -> FirstTest | Problem:
    with command_session(SuiteOptions(timeout=_SECONDS)) as session:
        test = session.finder.test_for(str(path))
        if isinstance(test, Problem):
            return test
        work = partial(write_first_test, example=source, command=command, leader=leader)
        with Scheduler(session, work, [test], workers=1) as scheduler:
            ((_, answer),) = scheduler.results()
    return Problem(answer.reason) if isinstance(answer, Lost) else answer
