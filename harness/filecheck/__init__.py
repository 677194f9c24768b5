"""FileCheck with no I/O: check text and input in, a result as data out. `render` turns results into LLVM's text."""

from harness.filecheck.arguments import Arguments, parse_arguments
from harness.filecheck.check_file import CheckFile, parse_checks
from harness.filecheck.directives import Directive, Kind, scan
from harness.filecheck.matcher import match
from harness.filecheck.options import Options
from harness.filecheck.result import Event, Outcome, Result, Trace
from harness.filecheck.source import Complaint, Refusal, Source

__all__ = [
    "Arguments",
    "CheckFile",
    "Complaint",
    "Directive",
    "Event",
    "Kind",
    "Options",
    "Outcome",
    "Refusal",
    "Result",
    "Source",
    "Trace",
    "match",
    "parse_arguments",
    "parse_checks",
    "scan",
]
