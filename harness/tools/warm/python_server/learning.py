"""Loads, ahead of later commands, the modules that earlier ones imported as they ran."""

import os
import signal
import sys
import warnings
from collections import Counter
from collections.abc import Iterable
from importlib import import_module
from types import ModuleType

from .circumstances import Circumstances
from .shelf import Shelf
from .state import State, is_standard

SIGHTINGS = 2
"""How many commands must have imported a module before it is worth loading."""
MAX_REJECTIONS = 32


class Learner:
    def __init__(self) -> None:
        self._shelf = Shelf()
        self._state: State | None = None
        self._sightings: Counter[str] = Counter()
        self._wanted: list[str] = []
        self._rejections = 0
        self._files = _files_of(dict(sys.modules))
        sys.meta_path.insert(0, self._shelf)

    def take_files(self) -> list[str]:
        files, self._files = self._files, []
        return files

    def note(self, imported: Iterable[str]) -> None:
        """In the order of `sys.modules`, which has a module after those that it imports."""
        for name in imported:
            self._sightings[name] += 1
            if self._sightings[name] == SIGHTINGS:
                self._wanted.append(name)

    def learn(self) -> bool:
        """Says whether anything was loaded. The process that returns may be a fork of the one that called."""
        wanted = sorted(
            (name for name in self._wanted if name not in self._shelf.modules), key=is_standard, reverse=True
        )
        self._wanted = []
        if wanted and self._state is None:
            self._state = State()
            self._state.add(dict(sys.modules))
        while wanted and self._state and not self._state.lists_subclasses and self._rejections < MAX_REJECTIONS:
            rejected = self._load_or_roll_back(wanted, self._state)
            if rejected is None:
                return True
            self._rejections += 1
            del wanted[rejected]
        return False

    def _load_or_roll_back(self, names: list[str], state: State) -> int | None:
        """An import cannot be undone, so a fork stands by, and carries on if this process has to be given up.

        Returns, in that fork, the position of the module that was to blame.
        """
        reader, writer = os.pipe()
        standby = os.fork()
        if standby == 0:
            os.close(writer)
            with open(reader, "rb") as progress:
                return len(progress.read())
        os.close(reader)
        try:
            for position, name in enumerate(names):
                if position:
                    os.write(writer, b".")
                if name not in self._shelf.modules and not self._load(name, state):
                    os._exit(0)
        except BaseException:
            os._exit(0)
        os.kill(standby, signal.SIGKILL)
        os.waitpid(standby, 0)
        os.close(writer)
        return None

    def _load(self, name: str, state: State) -> bool:
        """Whether the import had no effect but to make its modules."""
        known = set(sys.modules)
        before = None if is_standard(name) else state.snapshot()
        with warnings.catch_warnings(record=True) as warned, Circumstances() as circumstances:
            # The command may turn on a kind of warning that is off here.
            warnings.simplefilter("always")
            filters = list(warnings.filters)
            try:
                import_module(name)
            except ModuleNotFoundError as error:
                if not f"{name}.".startswith(f"{error.name}."):
                    raise  # Otherwise it was the command's own, such as a plugin that the test wrote.
            changed_filters = warnings.filters != filters
        new = self._shelf.put_away([module for module in sys.modules if module not in known])
        if circumstances.objection or (before and (warned or changed_filters or state.differs_from(before))):
            return False
        state.add(new)
        self._files += _files_of(new)
        return not state.lists_subclasses


def _files_of(modules: dict[str, ModuleType]) -> list[str]:
    own = (getattr(module, "__dict__", {}) for name, module in modules.items() if not is_standard(name))
    return [path for names in own if isinstance(path := names.get("__file__"), str)]
