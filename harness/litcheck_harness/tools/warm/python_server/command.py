"""Makes a forked child into the process that a fresh start of Python would have been."""

import gc
import io
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

INTERRUPTED = -2
_MAX_BUFFER_BYTES = 8 << 20


def enter(descriptors: "Sequence[int]", umask: int, variable: str) -> None:
    *streams, folder = descriptors
    for standard, descriptor in enumerate(streams):
        os.dup2(descriptor, standard)
    os.fchdir(folder)
    for descriptor in descriptors:
        os.close(descriptor)
    for stream in (sys.__stdin__, sys.__stdout__, sys.__stderr__):
        _reopen(stream)
    if umask >= 0:
        os.umask(umask)
    name, is_set, value = variable.partition("=")
    if is_set:
        os.environ[name] = value
    else:
        os.environ.pop(name, None)


def raw_file(stream: "Any") -> "Any":
    return getattr(stream.buffer, "raw", stream.buffer)


def _reopen(stream: "Any") -> None:
    """A stream remembers whether it can seek, and where it is. Modules hold on to it, so it is renewed in place."""
    raw = raw_file(stream)
    fresh: Any = io.FileIO(raw.fileno(), raw.mode, closefd=False)
    raw.seekable = fresh.seekable
    if raw is not stream.buffer:
        # The size decides how output and errors interleave.
        size = fresh._blksize
        if sys.version_info >= (3, 14):
            size = max(min(size, _MAX_BUFFER_BYTES), io.DEFAULT_BUFFER_SIZE)
        stream.buffer.__init__(raw, size)
    # No attribute tells the newline that it was given.
    newline = next((held for held in gc.get_referents(stream) if held in ("", "\n", "\r", "\r\n")), None)
    stream.__init__(stream.buffer, stream.encoding, stream.errors, newline, stream.line_buffering, stream.write_through)


def run(program: "Callable[[], object]") -> int:
    """The exit status, or INTERRUPTED."""
    try:
        program()
    except SystemExit as request:
        if request.code is None or isinstance(request.code, int):
            return (request.code or 0) & 0xFF
        print(request.code, file=sys.stderr)
        return 1
    except BaseException as error:
        trace = error.__traceback__
        while trace and trace.tb_frame.f_globals.get("__package__") == __package__:
            trace = trace.tb_next
        uncaught = error.with_traceback(trace)
    else:
        return 0
    sys.last_type, sys.last_value, sys.last_traceback = type(uncaught), uncaught, uncaught.__traceback__
    if sys.version_info >= (3, 12):
        sys.last_exc = uncaught
    sys.excepthook(type(uncaught), uncaught, uncaught.__traceback__)
    return INTERRUPTED if isinstance(uncaught, KeyboardInterrupt) else 1
