"""Makes a forked child into the process that `python SCRIPT ARGUMENTS` would have been."""

import builtins
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib.machinery import SourceFileLoader
from types import CodeType, ModuleType
from typing import Any

INTERRUPTED = -signal.SIGINT


def enter(descriptors: Sequence[int], umask: int, variable: str, argv: list[str]) -> None:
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
    sys.argv[:] = argv
    sys.orig_argv[sys.orig_argv.index("-c") :] = argv


def _reopen(stream: Any) -> None:
    """A stream remembers whether it can seek, and where it is. Modules hold on to it, so it is renewed in place."""
    raw = getattr(stream.buffer, "raw", stream.buffer)
    raw.seekable = io.FileIO(raw.fileno(), raw.mode, closefd=False).seekable
    if raw is not stream.buffer:
        stream.buffer.__init__(raw, raw._blksize)


def run(code: CodeType) -> int:
    """The exit status, or INTERRUPTED."""
    main = sys.modules["__main__"] = ModuleType("__main__")
    loader = SourceFileLoader("__main__", code.co_filename)
    vars(main).update(__file__=code.co_filename, __cached__=None, __loader__=loader, __builtins__=builtins)
    try:
        exec(code, vars(main))
    except SystemExit as request:
        if request.code is None or isinstance(request.code, int):
            return (request.code or 0) & 0xFF
        print(request.code, file=sys.stderr)
        return 1
    except BaseException as error:
        uncaught = error.with_traceback(error.__traceback__ and error.__traceback__.tb_next)
    else:
        return 0
    sys.excepthook(type(uncaught), uncaught, uncaught.__traceback__)
    return INTERRUPTED if isinstance(uncaught, KeyboardInterrupt) else 1
