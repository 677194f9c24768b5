"""Ends a command as the interpreter would, but without freeing every object where nothing could tell."""

import atexit
import gc
import io
import os
import signal
import sys
from collections.abc import Iterable
from types import GeneratorType, ModuleType
from typing import NoReturn

from .command import INTERRUPTED
from .state import is_standard


def freeze() -> bool:
    """Hides the server's objects from its commands' collections, which would copy every page that they lie on.

    Says whether one of them has work to do at exit.
    """
    gc.collect()
    has_work = _has_finalisers() or _has_native_code(sys.modules.values())
    gc.freeze()
    return has_work


def end(status: int, needs_teardown: bool, imported: Iterable[ModuleType]) -> NoReturn:
    if threading := sys.modules.get("threading"):
        threading._shutdown()
    atexit._run_exitfuncs()
    is_flushed = _flush()
    if status == INTERRUPTED:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        signal.raise_signal(signal.SIGINT)
    if is_flushed and not (needs_teardown or _has_native_code(imported) or _has_finalisers()):
        if ctypes := sys.modules.get("ctypes"):
            ctypes.PyDLL(None).exit(status)  # For what the command left in the C library's buffers.
        os._exit(status)
    gc.unfreeze()
    gc.enable()
    raise SystemExit(status)


def _flush() -> bool:
    try:
        for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
            if stream is not None and not stream.closed:
                stream.flush()
    except Exception:
        return False  # The interpreter tries again, and reports it in its own way.
    return True


def _has_native_code(modules: Iterable[ModuleType]) -> bool:
    """There is no telling what an extension's objects do when they are freed."""
    for module in modules:
        names = vars(module) if type(module) is ModuleType else {}
        if str(names.get("__file__")).endswith(".so") and not is_standard(names.get("__name__")):
            return True
    return False


def _has_finalisers() -> bool:
    """Among the objects that are not frozen: a file that was never closed, say."""
    objects = gc.get_objects()
    kinds = {kind for kind in set(map(type, objects)) if hasattr(kind, "__del__")}
    return any(_has_work_left(found) for found in objects if type(found) in kinds)


def _has_work_left(found: object) -> bool:
    if isinstance(found, GeneratorType):
        return found.gi_frame is not None and found.gi_code.co_name != "<genexpr>"
    if isinstance(found, io.TextIOWrapper | io.BufferedWriter | io.BufferedReader | io.FileIO):
        try:
            return not found.closed and found.fileno() > 2 and found.writable()
        except (OSError, ValueError):
            return True
    return type(found) not in (io.StringIO, io.BytesIO) and type(found).__name__ != "socket"
