"""Reads a test from disk, and replaces it whole or not at all."""

import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from litcheck_harness.problem import Problem

MAX_BYTES = 256 << 20
_BYTE_ORDER_MARK = "\ufeff"


def decode(content: bytes) -> str:
    return content.decode(errors="surrogateescape")


def encode(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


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
        """New lines, saved as this file is: with its usual line end, and its byte-order mark if it has one."""
        ending = "\r\n" if 2 * self.content.count(b"\r\n") > self.content.count(b"\n") else "\n"
        mark = _BYTE_ORDER_MARK if self.content.startswith(encode(_BYTE_ORDER_MARK)) else ""
        return encode(mark + ending.join(lines) + ending)

    def replace(self, content: bytes) -> Problem | None:
        target = os.path.realpath(self.path)
        try:
            if not os.access(target, os.W_OK):
                return Problem("the file is read-only", self.path)
            # A leading dot hides what a kill leaves behind from lit.
            descriptor, temporary = tempfile.mkstemp(prefix=".litcheck-", dir=os.path.dirname(target))
            try:
                with open(descriptor, "wb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(descriptor)
                owner = os.stat(target)
                with suppress(PermissionError):
                    os.chown(temporary, owner.st_uid, owner.st_gid)
                shutil.copymode(target, temporary)
                if Path(target).read_bytes() != self.content:
                    return Problem("the file was edited during the update, and is left as edited", self.path)
                os.replace(temporary, target)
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
