"""Modules that are loaded, but that a command cannot see until it imports them.

A tool that forgets an import must fail as it would when started afresh, whatever earlier commands imported.
"""

import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType


class Shelf:
    """An import hook."""

    def __init__(self) -> None:
        self.modules: dict[str, ModuleType] = {}
        self._brings: dict[str, tuple[str, ...]] = {}
        self._search_path = list(sys.path)

    def put_away(self, names: Sequence[str]) -> dict[str, ModuleType]:
        """Takes everything that one import has made visible. Returns the modules that are new to the shelf."""
        visible = {name: sys.modules[name] for name in names}
        for name, module in visible.items():
            parent, _, attribute = name.rpartition(".")
            # A package that is put away with it keeps the attribute only if importing the package sets it.
            if parent and name not in self._brings.get(parent, names if parent in visible else ()):
                siblings = getattr(sys.modules.get(parent), "__dict__", {})
                if siblings.get(attribute) is module:
                    del siblings[attribute]
        for name in names:
            del sys.modules[name]
        new = {name: module for name, module in visible.items() if name not in self.modules}
        self.modules.update(new)
        self._brings.update(dict.fromkeys(new, tuple(names)))
        return new

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        # Anything but an import, `importlib.util.find_spec` or a reload for instance, wants the real answer.
        if name not in self.modules or sys._getframe(2).f_code.co_name != "_find_and_load_unlocked":
            return None
        if not all(map(self._is_what_would_be_found, self._brings[name])):
            self.modules = {}
            return None
        return ModuleSpec(name, self)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, stand_in: ModuleType) -> None:
        """The import system returns whatever it finds in `sys.modules` afterwards."""
        del sys.modules[stand_in.__name__]
        hidden = [name for name in self._brings[stand_in.__name__] if name not in sys.modules]
        sys.modules.update((name, self.modules[name]) for name in hidden)
        for name in hidden:
            parent, _, attribute = name.rpartition(".")
            if parent in sys.modules and name not in self._brings.get(parent, ()):
                setattr(sys.modules[parent], attribute, self.modules[name])

    def _is_what_would_be_found(self, name: str) -> bool:
        module = self.modules[name]
        if name in sys.modules:
            return sys.modules[name] is module
        if "." in name or sys.path == self._search_path:
            return True
        spec = PathFinder.find_spec(name)
        return spec is None or spec.origin == getattr(module, "__file__", None)
