"""Reading the files that a call names."""

import errno
import io
import os
from collections.abc import Iterable, Iterator

from litcheck_harness.builtin_programs.call import Call
from litcheck_harness.filecheck.flags import split_words
from litcheck_harness.filecheck.limits import MAX_FILE_SIZE


class FileTooLarge(OSError):
    pass


def read_file(call: Call, path: str) -> bytes:
    """`-` is standard input. Raises OSError."""
    if path in ("-", "/dev/stdin"):
        data = call.read_stdin()
    else:
        with open(os.path.join(call.cwd, path) if path else path, "rb") as file:
            data = read_bounded(file.fileno())
    if len(data) > MAX_FILE_SIZE:
        raise _too_large()
    return data


def with_response_files(call: Call, words: Iterable[str], within: tuple[str, ...] = ()) -> Iterator[str]:
    """Replaces each `@FILE` by the words in FILE, if there is such a file. Raises OSError."""
    for word in words:
        if not (word.startswith("@") and os.path.isfile(os.path.join(call.cwd, word[1:]))):
            yield word
        elif word in within:
            raise OSError(errno.ELOOP, "it includes itself", word[1:])
        else:
            text = read_file(call, word[1:]).decode("utf-8-sig", "surrogateescape")
            yield from with_response_files(call, split_words(text), (*within, word))


def read_bounded(descriptor: int) -> bytes:
    if os.fstat(descriptor).st_size > MAX_FILE_SIZE:
        raise _too_large()
    content = io.BytesIO()  # It hands its buffer over, where joining chunks would take twice the memory.
    while chunk := os.read(descriptor, 1 << 20):
        content.write(chunk)
        if content.tell() > MAX_FILE_SIZE:
            raise _too_large()
    return content.getvalue()


def _too_large() -> OSError:
    return FileTooLarge(errno.EFBIG, f"File is larger than the limit of {MAX_FILE_SIZE >> 30} GiB")
