"""All that FileCheck prints about a result."""

from harness.filecheck.arguments import Arguments
from harness.filecheck.check_file import CheckFile
from harness.filecheck.render.messages import is_shown, render_event
from harness.filecheck.result import FAILURES, Result


def render_report(checks: CheckFile, result: Result, arguments: Arguments, color: bool) -> bytes:
    shown = [(event, result.intended_match(event)) for event in result.events if is_shown(event, arguments.verbosity)]
    # Unless dumps are off, remarks appear only there.
    return b"".join(
        render_event(result, event, intended, color)
        for event, intended in shown
        if event.outcome in FAILURES or arguments.dump_input == "never"
    )
