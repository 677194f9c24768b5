"""Which tests a change of files bears on: by their own file, their configuration, or what their RUN lines name."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from litcheck_harness.llvm.identity import EMBEDDED
from litcheck_harness.suite.script import Script, read_script
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.system.current import host

Stamp = tuple[int, ...] | None
"""Differs after any write to a file. None if there is no such file."""
Stamps = Mapping[str, Stamp]


class Inputs(NamedTuple):
    sources: Stamps
    """The test and its configurations."""
    words: frozenset[str]
    """Those of its RUN lines that may name a tool or an input. Reading them is slow, so they are kept."""
    named: Stamps


@dataclass(frozen=True)
class Snapshot:
    tests: Mapping[str, Inputs] = field(default_factory=dict)
    """By `key`."""
    shared: Stamps = field(default_factory=dict)
    """What the user says that every test depends on."""
    stamps: Stamps = field(default_factory=dict)
    """All of the above, and the places in which a test or a tool may turn up."""

    def changed_since(self, earlier: "Snapshot", tests: Iterable[SuiteTest]) -> list[SuiteTest]:
        everything = self.shared != earlier.shared
        return [test for test in tests if everything or self.tests[key(test)] != earlier.tests.get(key(test))]


def key(test: SuiteTest) -> str:
    """Two suites may have one name, and one file may be in two suites."""
    return f"{test.name}\0{test.path}"


def stamp(path: str) -> Stamp:
    with suppress(OSError, ValueError):
        status = os.stat(path)
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return None


def take_snapshot(tests: Sequence[SuiteTest], shared_paths: Iterable[str], earlier: Snapshot) -> Snapshot:
    stamp_once, locate = cache(stamp), cache(_locate)
    inputs, places = {}, set()
    for test in tests:
        sources = {path: stamp_once(path) for path in (test.path, *test.configuration_files)}
        known = earlier.tests.get(key(test))
        words = known.words if known and known.sources == sources else frozenset(_words(test))
        search_path = [
            test.suite.toolchain.folder or "",
            *test.lit.config.environment.get("PATH", "").split(os.pathsep),
        ]
        named = _named_files(test, words, os.pathsep.join(filter(None, search_path)), locate)
        inputs[key(test)] = Inputs(sources, words, {path: stamp_once(path) for path in named})
        places.update([os.path.dirname(test.path), *filter(os.path.isabs, [*search_path, *words])])
    below = [path for root in shared_paths for path in walk(root)]
    shared = {path: stamp_once(path) for path in below if not os.path.isdir(path)}
    stamps = {path: value for found in inputs.values() for path, value in {**found.sources, **found.named}.items()}
    return Snapshot(inputs, shared, stamps | {path: stamp_once(path) for path in (*places, *below)})


def walk(root: str, with_files: bool = True) -> Iterator[str]:
    """The path and all below it, but for what editors, Python and tests leave there."""
    yield os.path.abspath(root)
    for folder, subfolders, files in os.walk(os.path.abspath(root)):
        subfolders[:] = [name for name in subfolders if name[0] != "." and name not in ("__pycache__", "Output")]
        names = [*subfolders, *(name for name in files if with_files and name[0] != "." and name[-1] != "~")]
        yield from (os.path.join(folder, name) for name in names)


def _words(test: SuiteTest) -> Iterator[str]:
    script = read_script(test, whatever_features=True)
    if not isinstance(script, Script):
        return
    commands = [command for line in script.lines for command in line.commands]
    written = {word for command in commands for before, word in pairwise(command.words) if before == "-o"}
    for command in commands:
        redirected = [redirect.target for redirect in command.redirects if "<" in redirect.operator]
        for word in {word.rpartition("=")[2] for word in (*command.words, *redirected)} - written:
            if word and word[0] != "-" and not word.startswith(os.path.dirname(script.temp_path)):
                yield os.path.normpath(os.path.join(script.cwd, word)) if os.path.dirname(word) else word


def _named_files(
    test: SuiteTest, words: Iterable[str], search_path: str, locate: Callable[[str, str], str | None]
) -> Iterator[str]:
    for word in words:
        replacement = test.suite.toolchain.replacement(word)
        if replacement != EMBEDDED and (path := locate(replacement or word, search_path)):
            yield from {path, os.path.realpath(path)}


def _locate(word: str, search_path: str) -> str | None:
    """Programs, plugins and files of `Inputs`. Any other file may be one that the test writes itself."""
    if os.sep not in word:
        return shutil.which(word, path=search_path)
    is_input = word.endswith((".so", ".dylib", ".dll", ".py")) or "Inputs" in word.split(os.sep)
    is_program = host.is_program(word) or os.path.basename(os.path.dirname(word)) == "bin"
    return word if (is_input or is_program) and not os.path.isdir(word) else None
