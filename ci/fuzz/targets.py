"""What must hold for any bytes at all."""

from litcheck_harness.filecheck import Options, Refusal, Trace, match, parse_arguments, parse_checks
from litcheck_harness.filecheck.pattern import Pattern
from litcheck_harness.filecheck.render.report import render_report
from litcheck_harness.filecheck.render.snippet import render_complaints

_SWITCHES = ("--match-full-lines", "--strict-whitespace", "--ignore-case", "--enable-var-scope", "-vv", "--color")
SEPARATOR = b"~~"


def checks(data: bytes) -> None:
    """Any check file, input and flag end in a message or a verdict. The first byte picks the switches."""
    check_text, text, flag, *_ = *data[1:].split(SEPARATOR), b"", b""
    switches = [switch for bit, switch in enumerate(_SWITCHES) if data and data[0] >> bit & 1]
    arguments = parse_arguments(["FileCheck", *switches], {"FILECHECK_OPTS": flag.decode(errors="surrogateescape")})
    if isinstance(arguments, Refusal):
        assert render_complaints(arguments.complaints)
    elif isinstance(parsed := parse_checks(check_text, arguments.options), Refusal):
        assert render_complaints(parsed.complaints)
    else:
        # A count in the millions has that many matches to report.
        trace = Trace(arguments.verbosity if all(line.times < 100 for line in parsed.directives) else 0)
        result = match(parsed, text, trace)
        assert render_report(parsed, result, arguments, bool(arguments.color)) or result.passed


def regex(data: bytes) -> None:
    """Any two regexes are refused or matched, and the quick engines find what the general one finds."""
    first, second, text, rest, *_ = *data.split(SEPARATOR), b"", b"", b""
    parsed = parse_checks(b"CHECK: [[A:%s]]{{%s}}%s\n" % (first, second or b"()", rest), Options())
    if isinstance(parsed, Refusal):
        return
    general = parsed._replace(steps=[(line, _without_plan(pattern), rest) for line, pattern, rest in parsed.steps])
    fast, slow = (
        [(event.outcome, event.start, event.end, event.captures) for event in match(each, text, Trace.MATCHES).events]
        for each in (parsed, general)
    )
    assert fast == slow


def _without_plan(pattern: Pattern) -> Pattern:
    if not pattern.plan:
        return pattern
    copy = Pattern(pattern.pieces, pattern.blocks, pattern.edges)
    copy.plan = None
    return copy
