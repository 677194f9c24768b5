"""Keeps from the tool's imports what differs between commands, and is to be had without a system call.

The tracer watches the system calls. To touch any of this ends the server.
"""

import os
import sys

from .command import raw_file
from .protocol import PER_COMMAND_VARIABLE, UNFIT, tell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, NoReturn

    from litcheck_harness.system.linux import require_linux

    require_linux()

_USES_OF_A_LIST = ("getattribute", "getitem", "setitem", "len", "iter", "contains", "eq", "add", "radd", "repr")


class Guard:
    """A context for the imports."""

    def __init__(self) -> None:
        self._is_watching = False
        self._seeded: list[tuple[Any, object]] = []

    def refuse(self, deed: str) -> "NoReturn":
        tell(f"{UNFIT}it {deed} as it loads")
        os._exit(0)

    def __enter__(self) -> None:
        self._is_watching = True
        trap = self._trap("reads its arguments")
        self._arguments: Any = type("Arguments", (), {f"__{use}__": trap for use in _USES_OF_A_LIST})()
        sys.argv = sys.orig_argv = self._arguments
        self._references = sys.getrefcount(self._arguments)
        vars(sys.modules["__main__"]).update(__name__="__main__", __getattr__=self._trap("looks at its script"))
        self._streams: list[Any] = [sys.__stdin__, sys.__stdout__, sys.__stderr__]
        for stream in self._streams:
            raw_file(stream).seekable = self._trap("uses its standard streams")
        self._read_variable = read_variable = type(os.environ).__getitem__
        self._register_at_fork = register_at_fork = os.register_at_fork

        def read(environment: "Any", name: "Any") -> "Any":
            if os.fsdecode(name) == PER_COMMAND_VARIABLE:
                self.refuse("reads the name of the test")
            return read_variable(environment, name)

        def register(**handlers: "Any") -> None:
            if self._is_watching:
                self._judge_fork_handlers(sys._getframe(1).f_globals.get("__name__", ""), handlers)
            register_at_fork(**handlers)

        type(os.environ).__getitem__ = read  # type: ignore[method-assign, unused-ignore]
        os.register_at_fork = register

    def __exit__(self, *_: object) -> None:
        self._is_watching = False
        type(os.environ).__getitem__ = self._read_variable  # type: ignore[method-assign, unused-ignore]
        os.register_at_fork = self._register_at_fork
        vars(sys.modules["__main__"]).pop("__getattr__")
        # After `from sys import argv`, that name would never get a command's arguments.
        if sys.getrefcount(self._arguments) != self._references:
            self.refuse("reads its arguments")
        sys.argv, sys.orig_argv = [], []
        for stream in self._streams:
            if stream.buffer is None or stream.closed:
                self.refuse("closes one of its standard streams")
            del raw_file(stream).seekable
        if any(generator.getstate() != state for generator, state in self._seeded):
            self.refuse("seeds or draws random numbers")

    def _trap(self, deed: str) -> "Callable[..., NoReturn]":
        return lambda *_: self.refuse(deed)

    def _judge_fork_handlers(self, module: str, handlers: "dict[str, Any]") -> None:
        """The standard library's only renew locks and the seed of `random`, as a fresh start would have them."""
        if module == "random":
            generator = handlers["after_in_child"].__self__
            self._seeded.append((generator, generator.getstate()))
        elif module.partition(".")[0] not in sys.stdlib_module_names:
            self.refuse("asks to be told of forks")
