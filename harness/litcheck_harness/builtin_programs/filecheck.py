"""FileCheck as a program: reads its files, matches, and prints what LLVM's prints."""

from litcheck_harness.builtin_programs.call import Call, Reply
from litcheck_harness.builtin_programs.files import read_file, with_response_files
from litcheck_harness.filecheck import (
    Arguments,
    CheckFile,
    Complaint,
    Refusal,
    Trace,
    match,
    parse_arguments,
    parse_checks,
)
from litcheck_harness.filecheck.flags import split_words
from litcheck_harness.filecheck.options import validate
from litcheck_harness.filecheck.source import as_bytes

# Rendering is imported only when there is something to say, since most checks pass in silence.


def run(call: Call, on_terminal: bool = False) -> Reply:
    arguments = read_arguments(call)
    if isinstance(arguments, Refusal):
        return _refused(arguments)
    color = on_terminal if arguments.color is None else arguments.color
    if arguments.request or arguments.dump_input == "help":
        from litcheck_harness.filecheck.render.help import USAGE, VERSION, dump_help

        return Reply(0, {"help": USAGE, "version": VERSION, None: dump_help(color)}[arguments.request])
    checks = _read_checks(call, arguments)
    if isinstance(checks, Refusal):
        return _refused(checks, color)
    reply = _check_input(call, arguments, checks, color)
    if checks.complaints:
        return reply._replace(stderr=_refused(Refusal(tuple(checks.complaints)), color).stderr + reply.stderr)
    return reply


def read_arguments(call: Call) -> Arguments | Refusal:
    program, *words = call.argv
    try:
        words = [*with_response_files(call, [*split_words(call.env.get("FILECHECK_OPTS", "")), *words])]
        return parse_arguments([program, *words], {})
    except OSError as error:
        return Refusal((Complaint(f"cannot open file '{error.filename}': {error.strerror}"),), 1)


def _refused(refusal: Refusal, color: bool = False) -> Reply:
    from litcheck_harness.filecheck.render.snippet import render_complaints

    return Reply(refusal.status, stderr=render_complaints(refusal.complaints, color))


def _name(path: str) -> str:
    return "<stdin>" if path == "-" else path


def _read_checks(call: Call, arguments: Arguments) -> CheckFile | Refusal:
    path = arguments.check_file
    if not path:
        return Refusal((Complaint("<check-file> not specified"),))
    try:
        return parse_checks(read_file(call, path), arguments.options, _name(path))
    except OSError as error:
        return validate(arguments.options) or Refusal(
            (Complaint(f"Could not open check file '{path}': {error.strerror}"),)
        )


def _check_input(call: Call, arguments: Arguments, checks: CheckFile, color: bool) -> Reply:
    name = _name(arguments.input_file)
    try:
        text = b"" if arguments.input_file == arguments.check_file == "-" else read_file(call, arguments.input_file)
    except OSError as error:
        return Reply(2, stderr=as_bytes(f"Could not open input file '{name}': {error.strerror}\n"))
    if not text and not arguments.options.allow_empty:
        message = f"FileCheck error: '{name}' is empty.\nFileCheck command line:  {' '.join(call.argv)}\n"
        return Reply(2, stderr=as_bytes(message))
    result = match(checks, text, Trace(arguments.verbosity), name)
    if not result.events and arguments.dump_input != "always":
        return Reply(0)
    from litcheck_harness.filecheck.render.report import render_report

    return Reply(0 if result.passed else 1, stderr=render_report(checks, result, arguments, color, call.log_limit))
