"""Ends a command as the interpreter would, but without freeing every object where nothing could tell.

Freeing an object runs the tool's code in three ways: a finaliser, the callback of a weak reference, or an extension.
"""

import atexit
import gc
import io
import os
import sys
from _weakref import ref

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, NoReturn

_Generator = type(_ for _ in ())
_Function = type(lambda: None)


def is_standard(module_name: object) -> bool:
    return str(module_name).partition(".")[0] in sys.stdlib_module_names


def thaw_on_demand() -> None:
    """A tool that collects garbage by hand, or looks for leaks, must find the frozen objects too."""

    def thawing(function: "Any") -> "Callable[..., Any]":
        def call(*arguments: object, **keywords: object) -> "Any":
            if sys._getframe(1).f_globals is not globals():
                gc.unfreeze()
            return function(*arguments, **keywords)

        return call

    for name in ("collect", "get_objects", "get_referrers"):
        setattr(gc, name, thawing(getattr(gc, name)))


def freeze() -> bool:
    """Hides the server's objects from its commands' collections, which would copy every page that they lie on.

    Says whether one of them has work to do at exit.
    """
    gc.collect()
    has_work = _has_finalisers() or _has_native_code(sys.modules.values())
    gc.freeze()
    return has_work


def end(status: int, needs_teardown: bool, imported: "Iterable[object]") -> "NoReturn":
    if threading := sys.modules.get("threading"):
        threading._shutdown()
    atexit._run_exitfuncs()
    is_flushed = _flush()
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


def _has_native_code(modules: "Iterable[object]") -> bool:
    """There is no telling what an extension's objects do when they are freed."""
    for module in modules:
        names = vars(module) if type(module) is type(sys) else {}
        if str(names.get("__file__")).endswith(".so") and not is_standard(names.get("__name__")):
            return True
    return False


def _has_finalisers() -> bool:
    """Among the objects that are not frozen: a file that was never closed, say."""
    objects = gc.get_objects()
    kinds = {kind for kind in set(map(type, objects)) if hasattr(kind, "__del__") or issubclass(kind, ref)}
    return any(_has_work_left(found) for found in objects if type(found) in kinds)


def _has_work_left(found: "Any") -> bool:
    kind = type(found)
    if issubclass(kind, ref):
        # The standard library's callbacks only keep its own books. Those of `weakref.finalize` have been run.
        callback = vars(ref)["__callback__"].__get__(found)
        is_plain = type(callback) in (_Function, type(len)) or type(callback).__module__ == "weakref"
        return callback is not None and not (is_plain and is_standard(callback.__module__ or "builtins"))
    if kind is _Generator:
        return found.gi_frame is not None and found.gi_code.co_name != "<genexpr>"
    if kind in (io.TextIOWrapper, io.BufferedWriter, io.BufferedReader, io.FileIO):
        try:
            # One that is only read has a warning to give.
            return not found.closed and found not in _standard_streams()
        except (OSError, ValueError):
            return True
    return kind not in (io.StringIO, io.BytesIO)


def _standard_streams() -> "list[object]":
    streams: list[Any] = [sys.__stdin__, sys.__stdout__, sys.__stderr__]
    buffers = [stream.buffer for stream in streams]
    raws = [getattr(buffer, "raw", buffer) for buffer in buffers]
    return [*streams, *buffers, *raws, *(getattr(raw.seekable, "__self__", None) for raw in raws)]
