"""Loads, ahead of later commands, the modules that earlier ones imported as they ran (`--warm-imports`)."""

import fcntl
import mmap
import os
import signal
import sys
import time
import warnings
from importlib import import_module
from types import ModuleType

from .circumstances import Circumstances
from .ending import is_standard
from .protocol import PER_COMMAND_VARIABLE
from .shelf import Shelf
from .state import InterpreterState, ToolState

TYPE_CHECKING = False
if TYPE_CHECKING:
    from litcheck_harness.system.linux import require_linux

    require_linux()

ENOUGH_TESTS, ENOUGH_COMMANDS = 2, 5
"""How many of either must have imported a module before it is worth loading, which is slower than importing it."""
MAX_REJECTIONS = 32
SECONDS_AT_A_TIME = 0.5
"""The command that is waiting has a timeout of its own."""
_REPORT_BYTES = 1 << 18


class Learner:
    def __init__(self, connection: int) -> None:
        self._connection = connection
        self._state: ToolState | None = None
        self._interpreter: InterpreterState | None = None
        self._importers: dict[str, list[str]] = {}
        self._wanted: list[str] = []
        self._rejections = 0
        self._stamps: dict[str, object] = {}
        self._reports: dict[int, mmap.mmap] = {}

    def begin(self) -> None:
        """Once the leading imports are done."""
        self._shelf = Shelf()
        sys.meta_path.insert(0, self._shelf)

    def is_stale(self) -> bool:
        """Whether a file that it has loaded ahead has changed."""
        return any(_stamp(path) != stamp for path, stamp in self._stamps.items())

    def fork(self) -> int:
        """As `os.fork`, with memory for the child's report, which is shared and yet not among its descriptors."""
        self._report = mmap.mmap(-1, _REPORT_BYTES)
        child = os.fork()
        self._reports[child] = self._report
        return child

    def report(self, imported: list[str]) -> None:
        """In the child."""
        test = os.environ.get(PER_COMMAND_VARIABLE, "")
        self._report.write(os.fsencode(f"{' '.join(imported)}\n{test}")[: _REPORT_BYTES - 1])

    def read_report(self, child: int) -> None:
        """It is in the order of `sys.modules`, which has a module after those that it imports."""
        with self._reports.pop(child) as report:
            imported, _, test = os.fsdecode(report[: report.find(b"\0")]).partition("\n")
        for name in imported.split():
            tests = self._importers.setdefault(name, [])
            if not _are_enough(tests):
                tests.append(test)
                if _are_enough(tests):
                    self._wanted.append(name)

    def learn(self) -> bool:
        """Says whether anything was tried. The process that returns may be a fork of the one that called."""
        self._wanted.sort(key=is_standard, reverse=True)
        # Another process could not wait for the children of this one.
        if self._reports or not self._wanted or self._rejections >= MAX_REJECTIONS:
            return False
        if self._state is None:
            self._state = ToolState()
            self._state.add(dict(sys.modules))
        if self._state.lists_subclasses:
            return False
        loaded = self._load_or_roll_back(self._state)
        if loaded is not None:
            self._rejections += 1
            self._interpreter = None  # The standard library has renewed its locks in this fork.
            rejected = self._wanted.pop(loaded)
            self._drop_unloaded_package_of(rejected)
        return True

    def _drop_unloaded_package_of(self, name: str) -> None:
        """The culprit may be that package, which every module in it would import again."""
        package = name.rpartition(".")[0]
        if package in self._wanted:
            self._wanted = [other for other in self._wanted if not f"{other}.".startswith(f"{package}.")]

    def _load_or_roll_back(self, state: ToolState) -> int | None:
        """An import cannot be undone, so a fork stands by, and carries on if this process has to be given up.

        Returns, in that fork, how many modules this one loaded before the one that is to blame.
        """
        reader, writer = os.pipe()
        standby = os.fork()
        if standby == 0:
            os.close(writer)
            with open(reader, "rb") as progress:
                loaded = len(progress.read())
            fcntl.fcntl(self._connection, fcntl.F_SETOWN, os.getpid())  # It is now the one to wake for a command.
            return loaded
        os.close(reader)
        deadline = time.monotonic() + SECONDS_AT_A_TIME
        try:
            while self._wanted and time.monotonic() < deadline:
                name = self._wanted.pop(0)
                if name not in self._shelf.modules and not self._load(name, state):
                    os._exit(0)
                os.write(writer, b".")
        except BaseException:
            os._exit(0)
        os.kill(standby, signal.SIGKILL)
        os.waitpid(standby, 0)
        os.close(writer)
        return None

    def _load(self, name: str, state: ToolState) -> bool:
        """Whether the import had no effect but to make its modules."""
        known = set(sys.modules)
        # The standard library may change its own settings.
        before = self._interpreter = None if is_standard(name) else self._interpreter or InterpreterState()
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
        if circumstances.objection or (before and (warned or changed_filters or before.has_changed())):
            return False
        if state.has_changed():
            return False
        state.add(new)
        for path in _files_of(new) + circumstances.files:
            self._stamps[path] = _stamp(path)
        return not state.lists_subclasses


def _are_enough(tests: list[str]) -> bool:
    return len(tests) >= ENOUGH_COMMANDS or len(set(tests)) >= ENOUGH_TESTS


def _stamp(path: str) -> object:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _files_of(modules: dict[str, ModuleType]) -> list[str]:
    own = (getattr(module, "__dict__", {}) for name, module in modules.items() if not is_standard(name))
    return [path for names in own if isinstance(path := names.get("__file__"), str)]
