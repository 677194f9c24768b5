"""What a program can learn of a standard stream without using it, and another stream that tells it the same."""

import os
import stat
from typing import IO, Literal

from litcheck_harness.system.descriptors import nameless_file

StreamKind = Literal["pipe", "empty file", "null"]


def kind_of(descriptor: int) -> StreamKind | None:
    status = os.fstat(descriptor)
    if stat.S_ISFIFO(status.st_mode):
        return "pipe"
    if stat.S_ISREG(status.st_mode):
        return None if status.st_size or os.lseek(descriptor, 0, os.SEEK_CUR) else "empty file"
    return "null" if os.path.samestat(status, os.stat(os.devnull)) else None


def open_unread(kind: StreamKind) -> IO[bytes]:
    if kind == "pipe":
        reader, writer = os.pipe()
        os.close(reader)
        return open(writer, "wb", buffering=0)
    return nameless_file() if kind == "empty file" else open(os.devnull, "wb")
