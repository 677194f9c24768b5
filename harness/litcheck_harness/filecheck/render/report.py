"""All that FileCheck prints about a result."""

from litcheck_harness.filecheck.arguments import Arguments
from litcheck_harness.filecheck.check_file import CheckFile
from litcheck_harness.filecheck.render.annotations import annotate
from litcheck_harness.filecheck.render.dump import render_dump
from litcheck_harness.filecheck.render.messages import is_shown, render_event
from litcheck_harness.filecheck.result import FAILURES, Result
from litcheck_harness.filecheck.source import as_bytes


def render_report(
    checks: CheckFile, result: Result, arguments: Arguments, color: bool = False, limit: int | None = None
) -> bytes:
    """`result` must have been traced as far as the arguments' verbosity.

    The report may end once it has more than `limit` characters: each error takes milliseconds to write.
    """
    shown = []
    messages = bytearray()
    for event in (event for event in result.events if is_shown(event, arguments.verbosity)):
        shown.append((event, result.intended_match(event)))
        # Unless dumps are off, remarks appear only there.
        if event.outcome in FAILURES or arguments.dump_input == "never":
            messages += render_event(result, *shown[-1], color)
            if limit is not None and len(messages) > limit >= 0 and len(messages.decode(errors="replace")) > limit:
                return bytes(messages)
    if arguments.dump_input == "never" or (arguments.dump_input == "fail" and result.passed):
        return bytes(messages)
    heading = (
        f"\nInput file: {result.input.name}\nCheck file: {arguments.check_file}\n\n"
        "-dump-input=help explains the following input dump.\n\n"
    )
    dump = render_dump(result.input, annotate(checks, shown, arguments.verbosity), arguments, color)
    return bytes(messages) + as_bytes(heading) + dump
