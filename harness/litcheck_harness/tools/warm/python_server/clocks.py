"""Tells the tracer which readings of a clock are the interpreter's own. Any other ends the server.

Python reads the monotonic clock for each lock that it takes, as for every import, and keeps nothing of it. The tool can
get at that clock only through the module `time`, or through native code, which the tracer tells by its address.
"""

import sys
import time

from .protocol import ANY_CLOCK, NO_CLOCK, ONLY_LOCKS, tell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class ClockWatch:
    """A context for the imports."""

    def __init__(self) -> None:
        self._stand_ins: list[_TimeFunction] = []
        self._start_of_logging: Callable[[], object] | None = None

    def __enter__(self) -> None:
        for name, function in list(vars(time).items()):
            if type(function) is type(len):
                self._stand_ins.append(_TimeFunction(function, self._call))
                setattr(time, name, self._stand_ins[-1])

    def __exit__(self, *_: object) -> None:
        for stand_in in self._stand_ins:
            stand_in.watched_call = None
        # Also where `from time import monotonic` has put one. Elsewhere it stays, and only passes calls on.
        for module in list(sys.modules.values()):
            names = vars(module) if type(module) is type(sys) else {}
            for name, value in list(names.items()):
                if type(value) is _TimeFunction:
                    names[name] = value.__wrapped__

    def renew(self) -> None:
        """In a command: `logging` notes when it was imported, for the times of its records."""
        if self._start_of_logging and "logging" in sys.modules:
            vars(sys.modules["logging"])["_startTime"] = self._start_of_logging()

    def _call(self, function: "Any", *arguments: object, **keywords: object) -> object:
        caller = sys._getframe(2)
        if caller.f_code.co_name == "<module>" and caller.f_globals.get("__name__") == "logging":
            self._start_of_logging = function
            tell(ANY_CLOCK)
        else:
            tell(NO_CLOCK)
        try:
            return function(*arguments, **keywords)
        finally:
            tell(ONLY_LOCKS)


class _TimeFunction:
    """Like a built-in function, it does not become a method when a class holds it."""

    def __init__(self, function: "Any", watched_call: "Callable[..., object]") -> None:
        self.__wrapped__ = function
        self.watched_call: Callable[..., object] | None = watched_call

    def __call__(self, *arguments: object, **keywords: object) -> object:
        if self.watched_call:
            return self.watched_call(self.__wrapped__, *arguments, **keywords)
        return self.__wrapped__(*arguments, **keywords)

    def __getattr__(self, name: str) -> object:
        return getattr(self.__wrapped__, name)

    def __eq__(self, other: object) -> bool:
        return other is self or other is self.__wrapped__

    def __hash__(self) -> int:
        return hash(self.__wrapped__)

    def __repr__(self) -> str:
        return repr(self.__wrapped__)
