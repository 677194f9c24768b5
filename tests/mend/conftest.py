"""Many tests are mended by one process. Their compiler is `tool`, which prints the file that it is told to."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import NamedTuple

import pytest

RUN_LINE = "; RUN: tool %s | FileCheck %s\n"


class Case(NamedTuple):
    edit: str
    """The test. A line that starts with `- ` is only in the stale one, and one with `+ ` only in the mended one."""
    output: str = ""
    old_output: str = ""
    refusal: str = ""
    """The line and the reason, where nothing may change."""

    def text(self, mark):
        lines = textwrap.dedent(self.edit).strip("\n").split("\n")
        text = "".join(f"{line[2:]}\n" for line in lines if line[:1] in ("", " ", mark)) if self.is_diff else ""
        text = text or "".join(f"{line}\n" for line in lines)
        return text if "RUN:" in text else RUN_LINE + text

    @property
    def is_diff(self):
        return any(line.lstrip().startswith(("- ", "+ ")) for line in self.edit.split("\n"))

    @property
    def stale(self):
        return self.text("-")

    @property
    def mended(self):
        return self.text("+")


class Suite(NamedTuple):
    folder: Path

    def add(self, name, case):
        (self.folder / name).write_bytes(case.stale.encode())
        (self.folder / f"{name}.new").write_bytes(textwrap.dedent(case.output).lstrip("\n").encode())
        (self.folder / f"{name}.old").write_bytes(textwrap.dedent(case.old_output).lstrip("\n").encode())
        return self.folder / name

    def litcheck(self, *arguments):
        """Standard error is in `stdout`."""
        done = subprocess.run(
            [sys.executable, "-m", "litcheck", *map(str, arguments)],
            cwd=self.folder,
            env={name: value for name, value in os.environ.items() if name != "GITHUB_ACTIONS"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            timeout=300,
        )
        assert "Traceback (most recent call last)" not in done.stdout, done.stdout
        return done

    def assert_outcome(self, name, case, said):
        own = [line for line in said.splitlines() if line.startswith(f"{name}:")]
        assert (self.folder / name).read_bytes().decode() == case.mended, own
        if case.refusal:
            line, _, reason = case.refusal.partition(": ")
            assert any(each.startswith(f"{name}:{line}: error: ") and reason in each for each in own), own
        else:
            assert f"{name}: mended" in own


@pytest.fixture(scope="session")
def make_suite(tmp_path_factory):
    def make(cases=None, settings=""):
        folder = tmp_path_factory.mktemp("mend")
        for build in ("old", "new"):
            tool = folder / build / "tool"
            tool.parent.mkdir()
            # The mend is tried on a copy of the test, whose name is the test's.
            tool.write_text(f'#!/bin/sh\nexec cat "{folder}/${{1##*/}}.{build}"\n')
            tool.chmod(0o755)
        (folder / "litcheck.yaml").write_text(f"suffixes: [.test, .c, .mlir]\nsearch-path: [new]\n{settings}")
        suite = Suite(folder)
        for name, case in (cases or {}).items():
            suite.add(name, case)
        return suite

    return make
