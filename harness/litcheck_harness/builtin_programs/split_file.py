"""`split-file FILE DIR`: writes each part of FILE, from one `#--- NAME` line to the next, to DIR/NAME."""

import os
import re

from litcheck_harness.builtin_programs.call import Call, Reply
from litcheck_harness.builtin_programs.files import read_file
from litcheck_harness.filecheck.flags import FileCheckFlag, read_flags

_FLAGS = {"leading-lines": FileCheckFlag("switch"), "no-leading-lines": FileCheckFlag("switch")}
_SEPARATOR = re.compile(rb"^(?://|(?!//).)--- (.*?)(?:\r?\n|\Z)", re.MULTILINE)
_HELP = b"""\
usage: split-file [--leading-lines] FILE DIR

Writes each part of FILE to DIR/NAME. A part starts after a line such as `#--- NAME` or `//--- NAME`.

  --leading-lines     start each part with blank lines, so that its lines keep their numbers
  --no-leading-lines  do not (the default)
"""


def run(call: Call) -> Reply:
    given = read_flags(call.argv[0], call.argv[1:], _FLAGS, most_positional=2)
    if given.errors:
        return Reply(1, stderr=os.fsencode("".join(f"{error}\n" for error in given.errors)))
    if given.request:
        return Reply(0, _HELP)
    path, folder, *_ = *given.positional, "", ""
    if not path or not folder:
        return _failed(f"{'output directory' if path else 'input filename'} is not specified")
    try:
        text = read_file(call, path)
    except OSError as error:
        return _failed(f"{path}: {error.strerror}")
    parts, errors = _split(text, given.is_on("leading-lines"))
    target = os.path.join(call.cwd, folder)
    try:
        if os.path.isfile(target):
            os.remove(target)
        elif os.path.exists(target) and not os.path.isdir(target):
            return _failed(f"{folder}: output cannot be a special file")
        if errors:
            return Reply(1, stderr=os.fsencode("".join(f"{path}:{line}: error: {error}\n" for line, error in errors)))
        if not parts:
            return _failed(f"{path}: no part separator was found")
        for name, content in parts.items():
            destination = f"{target}/{name}"
            os.makedirs(os.path.dirname(destination), exist_ok=True)
            with open(destination, "wb") as file:
                file.write(content)
    except OSError as error:
        return _failed(f"{path}: {error.strerror}")
    return Reply(0)


def part_lines(text: bytes) -> dict[str, range]:
    """The lines of each part, counted from 1."""
    before, *pieces = _SEPARATOR.split(text)
    lines, separator = {}, before.count(b"\n") + 1
    for name, content in zip(pieces[::2], pieces[1::2], strict=True):
        size = content.count(b"\n")
        lines[os.fsdecode(name)] = range(separator + 1, separator + size + 2)
        separator += size + 1
    return lines


def _failed(message: str) -> Reply:
    return Reply(1, stderr=os.fsencode(f"split-file: error: {message}\n"))


def _split(text: bytes, keep_line_numbers: bool) -> tuple[dict[str, bytes], list[tuple[int, str]]]:
    """The parts by name, and what is wrong with the separators."""
    newline = b"\r\n" if text.partition(b"\n")[0].endswith(b"\r") else b"\n"
    parts: dict[str, bytes] = {}
    errors = []
    searched, nul, rest = text.partition(b"\0")  # LLVM's looks for no separator after a NUL.
    before, *pieces = _SEPARATOR.split(searched)
    pieces[-1:] = [last + nul + rest for last in pieces[-1:]]
    line = before.count(b"\n") + 1
    for spelled, content in zip(pieces[::2], pieces[1::2], strict=True):
        name = os.fsdecode(spelled)
        if not name:
            errors.append((line, "empty part name"))
        elif spelled != spelled.strip():
            errors.append((line, "part name cannot have leading or trailing space"))
        elif name in parts:
            errors.append((line, f"'{_separator(text, line)}' occurs more than once"))
        else:
            parts[name] = newline * (line if keep_line_numbers else 0) + content
        line += content.count(b"\n") + 1
    return parts, errors


def _separator(text: bytes, line: int) -> str:
    return os.fsdecode(text.split(b"\n", line)[line - 1].removesuffix(b"\r"))
