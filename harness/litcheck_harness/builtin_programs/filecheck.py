"""FileCheck as a program: reads its files, matches, and prints what LLVM's prints."""

from contextlib import suppress

from litcheck_harness.builtin_programs.call import Call, NoVerdict, Reply
from litcheck_harness.builtin_programs.files import FileTooLarge, read_file, with_response_files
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
from litcheck_harness.filecheck.limits import OWN_LIMIT
from litcheck_harness.filecheck.options import validate
from litcheck_harness.filecheck.regex.nodes import RegexTooLarge
from litcheck_harness.filecheck.source import as_bytes

# Rendering is imported only when there is something to say, since most checks pass in silence.


def run(call: Call, on_terminal: bool = False) -> Reply:
    with suppress(MemoryError):
        return _run(call, on_terminal)
    return NoVerdict(2, stderr=b"FileCheck error: out of memory\n")


def _run(call: Call, on_terminal: bool) -> Reply:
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
        complained = _refused(Refusal(tuple(checks.complaints)), color)
        kind = NoVerdict if complained.gave_up else type(reply)
        return kind(reply.status, reply.stdout, complained.stderr + reply.stderr)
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

    is_own_limit = any(complaint.message.endswith(OWN_LIMIT) for complaint in refusal.complaints)
    kind = NoVerdict if is_own_limit else Reply
    return kind(refusal.status, stderr=render_complaints(refusal.complaints, color))


def _unreadable(what: str, error: OSError) -> Refusal:
    limit = f" {OWN_LIMIT}" if isinstance(error, FileTooLarge) else ""
    return Refusal((Complaint(f"Could not open {what}: {error.strerror}{limit}"),))


def _name(path: str) -> str:
    return "<stdin>" if path == "-" else path


def _read_checks(call: Call, arguments: Arguments) -> CheckFile | Refusal:
    path = arguments.check_file
    if not path:
        return Refusal((Complaint("<check-file> not specified"),))
    try:
        return parse_checks(read_file(call, path), arguments.options, _name(path))
    except OSError as error:
        return validate(arguments.options) or _unreadable(f"check file '{path}'", error)


def _check_input(call: Call, arguments: Arguments, checks: CheckFile, color: bool) -> Reply:
    name = _name(arguments.input_file)
    try:
        text = b"" if arguments.input_file == arguments.check_file == "-" else read_file(call, arguments.input_file)
    except OSError as error:
        return _refused(_unreadable(f"input file '{name}'", error))
    if not text and not arguments.options.allow_empty:
        message = f"FileCheck error: '{name}' is empty.\nFileCheck command line:  {' '.join(call.argv)}\n"
        return Reply(2, stderr=as_bytes(message))
    try:
        result = match(checks, text, Trace(arguments.verbosity), name)
    except RegexTooLarge as reason:
        return _refused(Refusal((Complaint(f"{arguments.check_file}: error: invalid regex: {reason}"),)))
    if not result.events and arguments.dump_input != "always":
        return Reply(0)
    from litcheck_harness.filecheck.render.report import render_report

    return Reply(0 if result.passed else 1, stderr=render_report(checks, result, arguments, color, call.log_limit))
