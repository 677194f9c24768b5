"""Runs the same cases under stock lit and under litcheck, and compares verdicts, output and the files written."""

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
_PIPE = r"(?<!\|)\|(?!\|)"
# Each run has a temporary folder, and litcheck puts one with spare utilities at the end of PATH.
_OWN_FOLDER = re.compile(r":[^:\n]*/spare$|/lit-tmp-\w+|/litcheck-\w+/tmp", re.MULTILINE)
_BOX = re.compile(r"^# \.---command (stdout|stderr)-*\n((?:# \|.*\n)*)", re.MULTILINE)
_STDOUT_OF_BASH = re.compile(r"^Command Output \(stdout\):\n--\n(.*?)\n--\n", re.MULTILINE | re.DOTALL)
_ERRORS_OF_PROGRAMS = re.compile(r"said \d+|leaving|error: CHECK|command not found")


class Ending(NamedTuple):
    verdict: str
    output: list[str]
    files: dict[str, tuple[int, str]]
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
        if self.is_listed:
            return False
        if self.lits.verdict != self.ours.verdict:
            return True
        return not self.ours.was_cut_short and (self.lits.output, self.lits.files) != (
            self.ours.output,
            self.ours.files,
        )


def compare(cases: Sequence[Case], in_bash: bool, llvm: Path, scratch: Path) -> list[Comparison]:
    suite = scratch / "suite"  # The same path for both, since it ends up in files.
    endings = []
    for runner in (_LIT, (*_LITCHECK, "run")):
        _write_suite(suite, cases, in_bash, llvm)
        command = [*runner, "-a", "-Doutput_limit=100000000", "-o", scratch / "report.json", suite]
        subprocess.run(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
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
    has_pipe = re.search(f"^[^#].*{_PIPE}", last_line, re.MULTILINE) is not None
    log = _OWN_FOLDER.sub("", result["output"])
    if in_bash:
        output = _output_in_bash(log)
    elif gave_up or result["code"] == "UNRESOLVED":
        output = []  # Each shell has its own words for why it gave up.
    else:
        # lit does not wait for the errors of a command whose output goes to a file and not down its pipeline.
        loses_errors = any(re.search(rf">.*{_PIPE}", line) for line in case.lines)
        output = [f"{stream}:\n{text}" for stream, text in _BOX.findall(log) if stream == "stdout" or not loses_errors]
    return Ending(result["code"], output, files, gave_up and has_pipe)


def _content(path: Path) -> str:
    return _OWN_FOLDER.sub("", path.read_bytes().decode("latin-1")) if path.is_file() else ""


def _output_in_bash(log: str) -> list[str]:
    """lit shows the script's two streams, and litcheck a box for those of each command."""
    if "# executed command:" in log:
        boxes = _BOX.findall(log)
        stdout = "".join(re.sub(r"(?m)^# \| ?", "", text) for stream, text in boxes if stream == "stdout")
        stderr = "".join(text for stream, text in boxes if stream == "stderr")
    else:
        stdout = "".join(_STDOUT_OF_BASH.findall(log))
        stderr = log.partition("Command Output (stderr):")[2]
    # A box ends its last line. The errors of a pipeline come in any order, and between the lines of `set -x`.
    return ["".join(stdout.splitlines()), *sorted(set(_ERRORS_OF_PROGRAMS.findall(stderr)))]
