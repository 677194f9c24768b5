"""Runs the same cases under stock lit and under litcheck, and compares verdicts and the files written."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ci.shells.grammar import FILES, PROGRAMS, Case

_LIT = (sys.executable, "-c", "import lit.main; lit.main.main()")
_LITCHECK = (sys.executable, "-m", "litcheck")
_CONFIG = """\
import lit.formats
config.name = "shells"
config.suffixes = [".test"]
config.test_format = lit.formats.ShTest({in_bash}, force_execute_external=True)
config.environment["PATH"] = {path!r}
"""
# A message of bash itself begins with the name of its script. Its wording may take two lines.
_OWN_MESSAGE = re.compile(rb"^(?:\S*(?:\.script|bash): .*\n)+", re.MULTILINE)


class Ending(NamedTuple):
    verdict: str
    files: dict[str, tuple[int, bytes]]
    """With their modes."""
    was_cut_short: bool
    """The shell gave up, perhaps in the middle of a pipeline, whose processes had or had not written by then."""


class Comparison(NamedTuple):
    case: Case
    lits: Ending
    ours: Ending
    is_listed: bool
    """Whether lint names one of its lines as not portable."""

    @property
    def differs(self) -> bool:
        files_differ = self.lits.files != self.ours.files and not self.ours.was_cut_short
        return (self.lits.verdict != self.ours.verdict or files_differ) and not self.is_listed


def compare(cases: Sequence[Case], in_bash: bool, llvm: Path, scratch: Path) -> list[Comparison]:
    suite = scratch / "suite"  # The same path for both, since it ends up in files.
    endings = []
    for runner in (_LIT, (*_LITCHECK, "run")):
        _write_suite(suite, cases, in_bash, llvm)
        subprocess.run([*runner, "-o", scratch / "report.json", suite], capture_output=True, stdin=subprocess.DEVNULL)
        tests = json.loads((scratch / "report.json").read_text())["tests"]
        results = {test["name"]: test for test in tests}
        (scratch / "report.json").unlink()
        endings.append([_ending(suite, case, results, in_bash) for case in cases])
    findings = subprocess.run([*_LITCHECK, "lint", suite], capture_output=True, text=True).stdout
    listed = {int(seed) for seed in re.findall(r"(\d+)/case/t\.test:.*\[not-portable\]", findings)}
    return [Comparison(case, lits, ours, case.seed in listed) for case, lits, ours in zip(cases, *endings, strict=True)]


def _write_suite(suite: Path, cases: Sequence[Case], in_bash: bool, llvm: Path) -> None:
    shutil.rmtree(suite, ignore_errors=True)
    (suite / "bin").mkdir(parents=True)
    for name, script in PROGRAMS.items():
        (suite / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (suite / "bin" / name).chmod(0o755)
    (suite / "lit.cfg.py").write_text(_CONFIG.format(in_bash=in_bash, path=f"{suite}/bin:{llvm}:/usr/bin:/bin"))
    for case in cases:
        folder = suite / str(case.seed) / "case"
        (folder / "sub").mkdir(parents=True)
        (folder.parent / "bin").symlink_to("../bin")
        for name, text in FILES.items():
            (folder / name).write_text(text, newline="")
        (folder / "t.test").write_text("".join(f"RUN: {line}\n" for line in case.lines) + "#--- part\ntext\n")


def _ending(suite: Path, case: Case, results: dict[str, dict[str, str]], in_bash: bool) -> Ending:
    folder = suite / str(case.seed)
    files = {
        str(path.relative_to(folder)): (path.stat().st_mode, _content(path))
        for path in folder.rglob("*")
        if path.suffix != ".script" and path.name != "Output"
    }
    result = results[f"shells :: {case.seed}/case/t.test"]
    last_line = result["output"].rpartition("# RUN: at line")[2]
    gave_up = result["output"].startswith("Exit Code: 127") and not in_bash
    return Ending(result["code"], files, gave_up and re.search(r"^[^#].*(?<!\|)\|(?!\|)", last_line, re.M) is not None)


def _content(path: Path) -> bytes:
    return _OWN_MESSAGE.sub(b"(bash)\n", path.read_bytes()) if path.is_file() else b""
