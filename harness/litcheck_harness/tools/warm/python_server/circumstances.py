"""Notices a later import that cannot be done once for all commands. It is a list of signs, and no proof.

Such an import looks at what differs between commands (arguments, folder, input), or leaves something behind that a
fork would lose or share (output, threads, open files).
"""

import builtins
import io
import os
import random
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any

from .ending import is_standard
from .protocol import PER_COMMAND_VARIABLE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from litcheck_harness.system.linux import require_linux

    require_linux()


class Circumstances:
    """A context, after which `objection` says what the imports in it did."""

    def __init__(self) -> None:
        self.objection: str | None = None
        self.files: list[str] = []
        """Those that were read."""
        self._restore = ExitStack()
        self._is_watching = False

    def __enter__(self) -> "Circumstances":
        self._watch_streams()
        self._before = _measure()
        for name in ("getcwd", "getcwdb", "chdir"):
            self._watch(os, name, "uses its working folder", lambda *_, **__: True)
        for name in ("getpid", "getppid", "umask", "mkdir", "fstat"):
            self._watch(os, name, f"calls os.{name}", lambda *_, **__: True)
        for owner, name in ((builtins, "open"), (io, "open"), (os, "open")):
            self._watch(owner, name, "writes a file, or opens one in its working folder", self._is_private_file)
        for name in ("stat", "lstat", "access", "listdir", "scandir"):
            self._watch(os, name, "uses its working folder", _is_relative)
        self._replace(sys, "argv", _watched_list(sys.argv, partial(self._object, "reads its arguments")))
        self._watch_environment()
        self._is_watching = True
        return self

    def __exit__(self, *_: object) -> None:
        self._is_watching = False
        if sys.getrefcount(sys.argv) > 2:  # `from sys import argv`: that list would never get a command's arguments.
            self.objection = "reads its arguments"
        for what, value in _measure().items():
            if value != self._before[what]:
                self.objection = what
        self._restore.close()

    def _watch_streams(self) -> None:
        """The server's are the null device, which keeps no trace of being used."""
        reader, writer = os.pipe()
        os.set_blocking(writer, False)
        with open(__file__, "rb") as some_input:
            for standard, descriptor in enumerate((some_input.fileno(), writer, writer)):
                os.dup2(descriptor, standard)
        os.close(writer)
        self._restore.callback(self._look_for_output, reader)

    def _look_for_output(self, reader: int) -> None:
        with open(os.devnull, "r+b") as nothing, open(reader, "rb") as output:
            for standard in range(3):
                os.dup2(nothing.fileno(), standard)
            os.set_blocking(reader, False)
            if output.read(1):
                self.objection = "writes output"

    def _object(self, what: str) -> None:
        frame: Any = sys._getframe()
        while frame and frame.f_code.co_name != "<module>":
            frame = frame.f_back
        # The standard library looks around as it is imported, and knows that it may be forked.
        if self._is_watching and not (frame and is_standard(frame.f_globals.get("__name__", ""))):
            self.objection = what

    def _is_private_file(self, path: Any = None, mode: Any = "r", *_: Any, **keywords: Any) -> bool:
        path = keywords.get("file", path)
        if not isinstance(path, str | bytes | os.PathLike) or path == os.devnull:
            return False
        self.files.append(os.fsdecode(path))
        writes = mode & (os.O_WRONLY | os.O_RDWR) if isinstance(mode, int) else set(mode) & set("wax+")
        return bool(writes) or _is_relative(path)

    def _replace(self, owner: object, name: str, value: object) -> None:
        self._restore.callback(setattr, owner, name, getattr(owner, name))
        setattr(owner, name, value)

    def _watch(self, owner: object, name: str, what: str, applies: Callable[..., bool]) -> None:
        original = getattr(owner, name)
        watched = _Watched(original, applies, partial(self._object, what))
        setattr(owner, name, watched)

        @self._restore.callback
        def restore() -> None:
            if getattr(owner, name) is watched:  # A module may have put its own function there meanwhile.
                setattr(owner, name, original)

    def _watch_environment(self) -> None:
        kind: Any = type(os.environ)
        read = kind.__getitem__

        def watched(environment: object, key: str) -> Any:
            if os.fsdecode(key) == PER_COMMAND_VARIABLE and not is_standard(_reader_of_environment()):
                self._object("reads the name of the test")
            return read(environment, key)

        self._replace(kind, "__getitem__", watched)


class _Watched:
    """Stands for a built-in function, also in sets such as `os.supports_fd`."""

    def __init__(self, original: Any, applies: Callable[..., bool], notice: Callable[[], None]) -> None:
        self.__wrapped__, self._applies, self._notice = original, applies, notice

    def __call__(self, *arguments: Any, **keywords: Any) -> Any:
        if self._applies(*arguments, **keywords):
            self._notice()
        return self.__wrapped__(*arguments, **keywords)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__wrapped__, name)

    def __eq__(self, other: object) -> bool:
        return other is self or other is self.__wrapped__

    def __hash__(self) -> int:
        return hash(self.__wrapped__)


def _reader_of_environment() -> object:
    """Mostly this is the standard library, which copies it all for a program that it starts."""
    frame: Any = sys._getframe(2)
    while frame.f_globals.get("__name__") in ("os", "collections.abc"):
        frame = frame.f_back
    return frame.f_globals.get("__name__")


def _watched_list(items: list[str], notice: Callable[[], None]) -> list[str]:
    def method(name: str) -> Callable[..., Any]:
        def call(self: list[str], *arguments: Any) -> Any:
            notice()
            return getattr(list, name)(self, *arguments)

        return call

    names = ("__getitem__", "__iter__", "__len__", "__contains__", "__eq__", "__add__", "copy", "count", "index")
    watched: list[str] = type("list", (list,), {name: method(name) for name in names})(items)
    return watched


def _is_relative(path: Any = ".", *_: Any, **keywords: Any) -> bool:
    path = keywords.get("file", path)
    return isinstance(path, str | bytes | os.PathLike) and not os.path.isabs(path)


def _measure() -> dict[str, object]:
    for stream in (sys.stdout, sys.stderr):
        stream.flush()
    return {
        "reads its input": os.lseek(0, 0, os.SEEK_CUR),
        "leaves a file open": len(os.listdir("/dev/fd")),
        "starts threads": len(os.listdir("/proc/self/task")),
        # A fork gets a new seed.
        "seeds or draws random numbers": random.getstate(),
    }
