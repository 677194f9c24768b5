"""Notices an import that changes what other modules hold: it adds to a registry, say, or patches a class."""

import atexit
import gc
import os
import signal
import sys
from collections import deque
from collections.abc import Iterable
from contextlib import suppress
from types import CellType, FunctionType, ModuleType
from typing import Any, NamedTuple

_CONTAINERS = (list, set, deque, CellType)
_STANDARD_HOLDERS = ("SimpleNamespace", "Namespace", "ChainMap", "WeakKeyDictionary", "WeakValueDictionary", "WeakSet")
_STANDARD_CACHES = ("modules", "path_importer_cache", "cache")
_IMPORT_MACHINERY = ("__builtins__", "__spec__", "__loader__")
_MADE_ON_FIRST_USE = ("__annotations__", "__annotations_cache__", "__annotate_func__", "__slotnames__")


def is_standard(module_name: object) -> bool:
    return str(module_name).partition(".")[0] in sys.stdlib_module_names


class Snapshot(NamedTuple):
    mappings: list[dict[object, object]]
    contents: list[object]


class State:
    """Everything changeable that can be reached from modules."""

    def __init__(self) -> None:
        self._mappings: list[dict[object, object]] = []
        self._containers: list[object] = []
        self._seen: dict[int, object] = {}
        self.lists_subclasses = False
        """Whether some code asks a class for its subclasses, to which any import may add."""

    def add(self, modules: dict[str, ModuleType]) -> None:
        for name, module in modules.items():
            names = getattr(module, "__dict__", None)
            if type(names) is not dict or name.partition(".")[0] in (__package__, "__main__"):
                continue
            self._keep(names)
            if is_standard(name):
                # Its private names are caches, which every import fills.
                for key, value in names.items():
                    if type(value) in (dict, *_CONTAINERS) and key[0] != "_" and key not in _STANDARD_CACHES:
                        self._keep(value)
            else:
                self._walk(value for key, value in names.items() if key not in _IMPORT_MACHINERY)

    def snapshot(self) -> Snapshot:
        return Snapshot(list(map(dict.copy, self._mappings)), self._contents())

    def differs_from(self, before: Snapshot) -> bool:
        for now, then in zip(self._mappings, before.mappings, strict=True):
            if dict.__ne__(now, then) and _settled(now) != _settled(then):
                return True
        return self._contents() != before.contents

    def _contents(self) -> list[object]:
        logging = sys.modules.get("logging")
        return [
            *gc.get_referents(*self._containers),
            sys.getrecursionlimit(),
            gc.isenabled(),
            atexit._ncallbacks(),
            dict(os.environ),
            [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGPIPE)],
            logging and (logging.root.level, *logging.root.handlers),
        ]

    def _keep(self, found: Any) -> None:
        self._seen[id(found)] = found
        if issubclass(type(found), dict):
            self._mappings.append(found)
        else:
            self._containers.append(found)

    def _walk(self, roots: Iterable[object]) -> None:
        waiting: list[Any] = list(roots)
        while waiting:
            found = waiting.pop()
            kind = type(found)
            if id(found) in self._seen or not (kind is dict or gc.is_tracked(found)):
                continue
            self._seen[id(found)] = found
            if kind is FunctionType:
                if not is_standard(found.__module__):
                    self.lists_subclasses |= "__subclasses__" in found.__code__.co_names
                    waiting += [found.__closure__, found.__defaults__, found.__kwdefaults__]
            elif issubclass(kind, type):
                if not is_standard(found.__module__):
                    waiting += gc.get_referents(vars(found))
            elif kind in (tuple, classmethod, staticmethod, property):
                waiting += gc.get_referents(found)
            elif _holds_state(kind):
                with suppress(AttributeError):
                    # An object's dictionary is made on first use, which would look like a change.
                    object.__getattribute__(found, "__dict__")
                self._keep(found)
                waiting += gc.get_referents(found)


def _holds_state(kind: type) -> bool:
    if issubclass(kind, ModuleType):
        return False
    return (
        issubclass(kind, (dict, *_CONTAINERS)) or not is_standard(kind.__module__) or kind.__name__ in _STANDARD_HOLDERS
    )


def _settled(mapping: dict[object, object]) -> dict[object, object]:
    return {key: value for key, value in dict.items(mapping) if key not in _MADE_ON_FIRST_USE}
