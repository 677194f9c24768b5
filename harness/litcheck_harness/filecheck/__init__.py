"""FileCheck with no I/O: check text and input in, a result as data out. `render` turns results into LLVM's text."""

from litcheck_harness.filecheck.arguments import Arguments, parse_arguments
from litcheck_harness.filecheck.check_file import CheckFile, parse_checks
from litcheck_harness.filecheck.directives import Directive, DirectiveKind, scan
from litcheck_harness.filecheck.matcher import match
from litcheck_harness.filecheck.options import Options
from litcheck_harness.filecheck.result import Event, MatchType, Result, Trace
from litcheck_harness.filecheck.source import Complaint, Refusal, Source

__all__ = [
    "Arguments",
    "CheckFile",
    "Complaint",
    "Directive",
    "DirectiveKind",
    "Event",
    "MatchType",
    "Options",
    "Refusal",
    "Result",
    "Source",
    "Trace",
    "match",
    "parse_arguments",
    "parse_checks",
    "scan",
]
