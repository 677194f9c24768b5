"""Notices an import that changes what other modules hold: it adds to a registry, say, or patches a class."""

import atexit
import gc
import signal
import sys
from collections import deque
from collections.abc import Iterable
from types import CellType, FunctionType, ModuleType
from typing import Any

_CONTAINERS = (dict, list, set, deque, CellType)
_HOLDERS = ("SimpleNamespace", "Namespace", "ChainMap", "WeakKeyDictionary", "WeakValueDictionary", "WeakSet")
_CACHES = ("modules", "path_importer_cache", "cache")


def is_standard(module_name: object) -> bool:
    return str(module_name).partition(".")[0] in sys.stdlib_module_names


class State:
    """The containers that can be reached from modules. A snapshot lists what is in them."""

    def __init__(self) -> None:
        self._containers: list[object] = []
        self._seen: dict[int, object] = {}
        self.lists_subclasses = False
        """Whether some code asks a class for its subclasses, to which any import may add."""

    def add(self, modules: dict[str, ModuleType]) -> None:
        for name, module in modules.items():
            names = getattr(module, "__dict__", None)
            if type(names) is not dict or name.startswith(__name__.partition(".")[0]) or name == "__main__":
                continue
            if is_standard(name):
                # Its private names are caches, which every import fills.
                public = (value for key, value in names.items() if key[0] != "_" and key not in _CACHES)
                shallow = [names, *(value for value in public if type(value) in _CONTAINERS)]
                self._containers += shallow
                self._seen.update((id(container), container) for container in shallow)
            else:
                self._seen[id(names)] = names
                self._containers.append(names)
                self._walk(
                    value for key, value in names.items() if key not in ("__builtins__", "__spec__", "__loader__")
                )

    def snapshot(self) -> list[object]:
        logging = sys.modules.get("logging")
        return [
            *gc.get_referents(*self._containers),
            sys.getrecursionlimit(),
            gc.isenabled(),
            atexit._ncallbacks(),
            dict(getattr(sys.modules["os"].environ, "_data", {})),
            [signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGPIPE)],
            logging and (logging.root.level, *logging.root.handlers),
        ]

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
            elif issubclass(kind, _CONTAINERS) or not is_standard(kind.__module__) or kind.__name__ in _HOLDERS:
                self._containers.append(found)
                waiting += gc.get_referents(found)
