"""Reads the report of a tool that compared its diagnostics with a test's `expected-` comments."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from litcheck_harness.execution.transcript import LineRecord
from litcheck_harness.filecheck.source import as_text
from litcheck_harness.shell.records import CommandRecord
from litcheck_harness.system.current import host

SEVERITY = "(?P<severity>error|warning|note|remark)"
_CLANG_FLAG = re.compile(r"-verify(?:=(.+))?")
_MLIR_FLAG = re.compile(r"--?verify-diagnostics(?:=.*)?")
_CLANG_HEADING = re.compile(
    rf"error: (?:diagnostics with )?'(?:[\w-]+-)?{SEVERITY}' (?:severity|diagnostics) "
    r"(?P<what>expected but not seen|seen but not expected):"
)
_CLANG_ENTRY = re.compile(
    r"  File (?P<file>.+?) Line (?P<line>\d+|\*)(?: \(directive at (?P<own_file>.+?):(?P<own_line>\d+)\))?"
    r"(?: '[\w-]+')?: (?P<text>.*)"
)
_MLIR_PLACE = r"(?:within split at (?P<split>.+?):(?P<start>\d+) offset )?(?P<file>.*?):(?P<line>\d+):\d+: error: "
_MLIR_UNEXPECTED = re.compile(rf"{_MLIR_PLACE}unexpected {SEVERITY}: (?P<text>.*)")
_MLIR_MISSING = re.compile(rf'{_MLIR_PLACE}expected {SEVERITY} "(?P<text>.*)" was not produced')
_MLIR_OTHER = re.compile(rf"{_MLIR_PLACE}|(?:<unknown>:0: )?error: ")


class Mismatch(NamedTuple):
    """A diagnostic that was expected and not given, or given and not expected."""

    severity: str
    text: str
    file: str
    line: int | None
    """Of the diagnostic, from 1. None for any line, and for one that MLIR misses: only its comment says where."""
    comment_file: str = ""
    comment_line: int = 0


class VerifierReport(NamedTuple):
    is_mlir: bool
    prefixes: tuple[str, ...]
    missing: list[Mismatch]
    unexpected: list[Mismatch]
    others: list[str]
    """Complaints of any other sort."""


def verifier_reports(record: LineRecord) -> list[VerifierReport] | None:
    """One for each verifier of the RUN line. None if the line failed for another reason too."""
    reports = []
    for command in record.commands:
        report = _report_of(command, record)
        if command.status and not (report and (report.missing or report.unexpected)):
            return None
        if report:
            reports.append(report)
    return None if record.error else reports


def _report_of(command: CommandRecord, record: LineRecord) -> VerifierReport | None:
    is_mlir = any(map(_MLIR_FLAG.fullmatch, command.argv))
    prefixes = ("expected",) if is_mlir else tuple(dict.fromkeys(_clang_prefixes(command.argv)))
    is_negated = "not" in map(host.program_name, command.words[: -len(command.argv)])
    if not prefixes or is_negated or command.status not in (0, 1):
        return None
    report = VerifierReport(is_mlir, prefixes, [], [], [])
    if command.status:
        # After `2>&1`, the report went to FileCheck.
        piped = [call.input for call in record.checks if command in call.producers]
        said = as_text(command.stderr or b"".join(piped) or command.stdout).splitlines()
        (_read_mlir if is_mlir else _read_clang)(said, report)
    return report


def _clang_prefixes(argv: Sequence[str]) -> Iterator[str]:
    """`opt` and others have a `-verify` of their own, which is another matter."""
    if "-cc1" in argv or "-Xclang" in argv:
        for flag in filter(None, map(_CLANG_FLAG.fullmatch, argv)):
            yield from (flag[1] or "expected").split(",")


def _read_clang(said: Sequence[str], report: VerifierReport) -> None:
    heading = None
    for line in said:
        if found := _CLANG_HEADING.match(line):
            heading = found
        elif heading and (entry := _CLANG_ENTRY.fullmatch(line)):
            number = None if entry["line"] == "*" else int(entry["line"])
            comment = entry["own_file"] or entry["file"], int(entry["own_line"] or number or 0)
            mismatch = Mismatch(heading["severity"], entry["text"], entry["file"], number, *comment)
            (report.missing if heading["what"].startswith("expected") else report.unexpected).append(mismatch)
        elif line.startswith(("error: ", "  (frontend)", "  Line ")):
            report.others.append(line.strip())


def _read_mlir(said: Sequence[str], report: VerifierReport) -> None:
    for line in said:
        found = _MLIR_UNEXPECTED.fullmatch(line) or _MLIR_MISSING.fullmatch(line)
        if not found:
            if _MLIR_OTHER.match(line):
                report.others.append(line)
            continue
        file, number = found["split"] or found["file"], int(found["start"] or 1) + int(found["line"]) - 1
        if found.re is _MLIR_UNEXPECTED:
            report.unexpected.append(Mismatch(found["severity"], found["text"], file, number))
        else:
            report.missing.append(Mismatch(found["severity"], found["text"], file, None, file, number))
