"""Notices an import that changes what other modules hold: it adds to a registry, say, or patches a class."""

import atexit
import gc
import os
import signal
import sys
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from itertools import compress, count
from types import CellType, FunctionType, ModuleType
from typing import Any

from .ending import is_standard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from litcheck_harness.system.linux import require_linux

    require_linux()

_CONTAINERS = (dict, list, set, deque, CellType)
_STANDARD_HOLDERS = ("SimpleNamespace", "Namespace", "ChainMap", "WeakKeyDictionary", "WeakValueDictionary", "WeakSet")
_STANDARD_CACHES = ("modules", "path_importer_cache", "cache")
_IMPORT_MACHINERY = ("__builtins__", "__spec__", "__loader__")
_DEPTH = 4
"""Reaches the list in an attribute of a global object, or a class's methods. All of a tool's objects are too many."""
_MADE_ON_FIRST_USE = ("__annotations__", "__annotations_cache__", "__annotate_func__", "__slotnames__")


class Record:
    """Some objects, and what each of them held when it was added."""

    def __init__(self) -> None:
        self._mappings: list[dict[object, object]] = []
        self._copies: list[dict[object, object]] = []
        self._others: list[object] = []
        self._contents: list[object] = []

    def add(self, found: Any) -> None:
        if issubclass(type(found), dict):
            self._mappings.append(found)
            self._copies.append(dict(dict.items(found)))
        else:
            self._others.append(found)
            self._contents += gc.get_referents(found)

    def has_changed(self) -> bool:
        for position in compress(count(), map(dict.__ne__, self._mappings, self._copies)):
            if _settled(self._mappings[position]) != _settled(self._copies[position]):
                return True
        return gc.get_referents(*self._others) != self._contents


class InterpreterState:
    """The standard library's public settings, and those of the process."""

    def __init__(self) -> None:
        self._settings = _settings()
        self._record = Record()
        for name, module in sys.modules.items():
            if is_standard(name) and type(module) is ModuleType:
                self._record.add(vars(module))
                for key, value in vars(module).items():
                    # Private names are caches, which every import fills.
                    if type(value) in _CONTAINERS and key[0] != "_" and key not in _STANDARD_CACHES:
                        self._record.add(value)

    def has_changed(self) -> bool:
        return self._record.has_changed() or _settings() != self._settings


class ToolState:
    """What is changeable within a few steps of the modules outside the standard library."""

    def __init__(self) -> None:
        self._record = Record()
        self._seen: dict[int, object] = {}
        self.lists_subclasses = False
        """Whether some code asks a class for its subclasses, to which any import may add."""

    def add(self, modules: dict[str, ModuleType]) -> None:
        for name, module in modules.items():
            names = getattr(module, "__dict__", None)
            is_the_tools = not is_standard(name) and name.partition(".")[0] not in (__package__, "__main__")
            if type(names) is dict and is_the_tools:
                self._seen[id(names)] = names
                self._record.add(names)
                self._walk(value for key, value in names.items() if key not in _IMPORT_MACHINERY)

    def has_changed(self) -> bool:
        return self._record.has_changed()

    def _walk(self, level: Iterable[object]) -> None:
        for _ in range(_DEPTH):
            level = [held for found in level for held in self._visit(found)]

    def _visit(self, found: Any) -> Iterable[object]:
        """Returns what it holds."""
        kind = type(found)
        if not (kind is dict or gc.is_tracked(found)) or id(found) in self._seen:
            return ()
        self._seen[id(found)] = found
        if kind is FunctionType:
            if is_standard(found.__module__):
                return ()
            self.lists_subclasses |= "__subclasses__" in found.__code__.co_names
            return (*(found.__closure__ or ()), *(found.__defaults__ or ()), found.__kwdefaults__)
        if issubclass(kind, type):
            return () if is_standard(found.__module__) else gc.get_referents(vars(found))
        if kind in (tuple, classmethod, staticmethod, property):
            return gc.get_referents(found)
        if not _holds_state(kind) or found is sys.modules:
            return ()
        with suppress(AttributeError):
            # An object's dictionary is made on first use, which would look like a change.
            object.__getattribute__(found, "__dict__")
        self._record.add(found)
        return gc.get_referents(found)


def _holds_state(kind: type) -> bool:
    if issubclass(kind, ModuleType):
        return False
    return issubclass(kind, _CONTAINERS) or not is_standard(kind.__module__) or kind.__name__ in _STANDARD_HOLDERS


def _settled(mapping: dict[object, object]) -> dict[object, object]:
    return {key: value for key, value in dict.items(mapping) if key not in _MADE_ON_FIRST_USE}


def _settings() -> list[object]:
    logging = sys.modules.get("logging")
    return [
        sys.getrecursionlimit(),
        gc.isenabled(),
        atexit._ncallbacks(),
        dict(os.environ),
        [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGPIPE)],
        logging and (logging.root.level, *logging.root.handlers),
    ]
