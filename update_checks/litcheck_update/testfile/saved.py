"""Reads a test from disk, and replaces it whole or not at all."""

import os
import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import add
from pathlib import Path

from litcheck_harness.causes.diff import common_lines
from litcheck_harness.problem import Problem
from litcheck_harness.system.current import host
from litcheck_update.testfile.parts import parts_of

MAX_BYTES = 256 << 20
_IR_SUFFIXES = (".ll", ".mir")
_BYTE_ORDER_MARK = "\ufeff"


def decode(content: bytes) -> str:
    return content.decode(errors="surrogateescape")


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def lines_of_ir(path: str, lines: Sequence[str]) -> list[bool]:
    """For each line, whether it is in a file of IR or of machine IR, or in such a part of a file that is split."""
    found = [path.endswith(_IR_SUFFIXES)] * len(lines)
    for name, part in parts_of(lines).items():
        # Up to and with the next separator.
        for at in range(part.start, min(part.stop + 1, len(lines))):
            found[at] = name.rstrip().endswith(_IR_SUFFIXES)
    return found


@dataclass(frozen=True)
class SavedTest:
    path: str
    content: bytes

    @cached_property
    def lines(self) -> list[str]:
        text = decode(self.content).removeprefix(_BYTE_ORDER_MARK)
        lines = re.split(r"\r*\n", text) if "\r" in text else text.split("\n")
        return lines if lines[-1] else lines[:-1]

    def render(self, lines: Sequence[str]) -> bytes:
        """New lines, saved as this file is. A line that it has keeps its own end, and the others get the usual one."""
        if lines == self.lines and self.content.endswith(b"\n"):
            return self.content
        text = decode(self.content)
        usual = "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"
        endings = [usual] * len(lines)
        if text.count("\r") != (text.count("\n") if usual == "\r\n" else 0):
            old_endings = [*re.findall(r"\r*\n", text), usual]
            for was, now in common_lines(self.lines, lines):
                endings[now] = old_endings[was]
        ends_as_before = self.lines and lines[-1:] == self.lines[-1:] and not text.endswith("\n")
        if ends_as_before and not lines_of_ir(self.path, self.lines)[-1]:
            endings[-1] = ""
        mark = _BYTE_ORDER_MARK if text.startswith(_BYTE_ORDER_MARK) else ""
        return encode(mark + "".join(map(add, lines, endings)))

    def replace(self, content: bytes) -> Problem | None:
        target = os.path.realpath(self.path)
        try:
            if not os.access(target, os.W_OK):
                return Problem("the file is read-only", self.path)
            if os.stat(target).st_nlink > 1:
                return Problem("the file has hard links, which a new file in its place would leave behind", self.path)
            # A leading dot hides what a kill leaves behind from lit.
            descriptor, temporary = tempfile.mkstemp(prefix=".litcheck-", dir=os.path.dirname(target))
            try:
                with open(descriptor, "wb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(descriptor)
                if Path(target).read_bytes() != self.content:
                    return Problem("the file was edited during the update, and is left as edited", self.path)
                host.replace_file(temporary, target)
            finally:
                Path(temporary).unlink(missing_ok=True)
        except OSError as error:
            return Problem(f"could not be written: {error.strerror}", self.path)
        return None


def read_test(path: str) -> SavedTest | Problem:
    try:
        if os.path.getsize(path) > MAX_BYTES:
            return Problem(f"larger than the limit of {MAX_BYTES >> 20} MiB", path)
        return SavedTest(path, Path(path).read_bytes())
    except OSError as error:
        return Problem(error.strerror or str(error), path)
