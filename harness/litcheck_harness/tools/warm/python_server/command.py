"""Makes a forked child into the process that a fresh start of Python would have been."""

import gc
import io
import os
import sys

from .protocol import COMMAND, PER_COMMAND_VARIABLE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from litcheck_harness.system.linux import require_linux

    require_linux()

_MAX_BUFFER_BYTES = 8 << 20
_OWN_FOLDER = os.path.dirname(__file__) + os.sep
_get_limit, _set_limit = sys.getrecursionlimit, sys.setrecursionlimit


def enter(descriptors: "Sequence[int]") -> list[str]:
    """Returns the command's words, from its script or `-m` on."""
    *streams, folder, channel = descriptors
    group, umask, size = COMMAND.unpack(_read(channel, COMMAND.size))
    test, *words = os.fsdecode(_read(channel, size)).split("\0")[:-1]
    os.setpgid(0, group)
    os.fchdir(folder)
    for standard, descriptor in enumerate(streams):
        os.dup2(descriptor, standard)
    for stream in (sys.__stdin__, sys.__stdout__, sys.__stderr__):
        _reopen(stream)
    if umask >= 0:
        os.umask(umask)
    if PER_COMMAND_VARIABLE in os.environ:
        os.environ[PER_COMMAND_VARIABLE] = test
    return words


def _read(channel: int, size: int) -> bytes:
    content = b""
    while len(content) < size:
        more = os.read(channel, size - len(content))
        if not more:
            raise EOFError
        content += more
    return content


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


def depth() -> int:
    """How much of the recursion limit is in use here: Python refuses a limit that is already reached."""
    limit, lowest = _get_limit(), 1
    while True:
        try:
            _set_limit(lowest)
        except RecursionError:
            lowest += 1
        else:
            _set_limit(limit)
            return lowest


def discount_frames(count: int) -> None:
    """Keeps so many of the server's frames from counting towards the tool's recursion limit."""

    def getrecursionlimit() -> int:
        return _get_limit() - count

    def setrecursionlimit(limit: int, /) -> None:
        _set_limit(limit)  # For its errors.
        _set_limit(min(limit + count, 2**31 - 1))

    _set_limit(min(_get_limit() + count, 2**31 - 1))
    vars(sys).update(getrecursionlimit=getrecursionlimit, setrecursionlimit=setrecursionlimit)


def run(program: "Callable[[], object]") -> int:
    """The exit status, if it is a plain one. Any other ending is raised, for the interpreter to deal with."""
    try:
        program()
    except SystemExit as request:
        if request.code is None:
            return 0
        if type(request.code) in (int, bool) and request.code in range(256):
            return int(request.code)
        raise
    except BaseException:
        _hide_own_frames()
        raise
    return 0


def _hide_own_frames() -> None:
    tools_hook = getattr(sys, "excepthook", sys.__excepthook__)

    def hook(kind: type[BaseException], error: BaseException, trace: "Any") -> None:
        while trace and trace.tb_frame.f_code.co_filename.startswith(_OWN_FOLDER):
            trace = trace.tb_next
        sys.excepthook, sys.last_traceback = tools_hook, trace
        tools_hook(kind, error.with_traceback(trace), trace)

    sys.excepthook = hook
