"""The script or module that a server is for: its imports in the server, and the whole of it in each command."""

import _warnings
import os
import sys

from .command import depth, discount_frames
from .guard import Guard
from .imports import leading_imports

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


class MainScript:
    """Any script in one folder that begins with the same imports. Without a folder, any script at all."""

    def __init__(self, searches_beside_script: bool, folder: str, imports: str) -> None:
        self._imports = imports
        self._adds_own_folder = searches_beside_script and not folder
        if searches_beside_script and folder:
            sys.path.insert(0, folder)
        self._main = _take_over_main()

    def load(self, guard: Guard) -> None:
        _import_for_good(self._imports, {}, guard)

    def enter(self, words: list[str], depth_of_a_script: int) -> "Callable[[], object]":
        """Returns what is left to call. Raises an exception if the script is one for Python itself to read."""
        sys.argv = words
        path = words[0] if os.path.isabs(words[0]) else os.path.join(os.getcwd(), words[0])
        if self._adds_own_folder:
            sys.path.insert(0, os.path.dirname(os.path.realpath(path)))
        loader = type(self._main["__loader__"])("__main__", path)
        names = vars(sys.modules["__main__"])
        names.update(self._main, __doc__=None, __file__=path, __loader__=loader)
        code = _compile_plain_script(loader.get_data(path), path)

        def run() -> None:
            discount_frames(eval("depth()") - depth_of_a_script)
            try:
                exec(code, names)
            finally:
                _flush_as_after_a_script()

        return run


class MainModule:
    def __init__(self, searches_working_folder: bool, name: str) -> None:
        self._name = name
        self._runpy: Any = __import__("runpy")
        if searches_working_folder:
            sys.path.insert(0, os.getcwd())
        self._main = _take_over_main()

    def load(self, guard: Guard) -> None:
        _, spec, _ = self._runpy._get_module_details(self._name)
        imports = leading_imports(spec.loader.get_source(spec.name))
        _import_for_good(imports, {"__package__": spec.parent, "__spec__": spec}, guard)
        if spec.name in sys.modules:
            guard.refuse("imports itself")

    def enter(self, words: list[str], depth_of_a_script: int) -> "Callable[[], object]":
        sys.argv = ["-m", *words[2:]]
        vars(sys.modules["__main__"]).update(self._main)

        def run() -> None:
            discount_frames(depth() + 1 - depth_of_a_script)
            self._runpy._run_module_as_main(self._name)

        return run


def _compile_plain_script(source: bytes, path: str) -> "Any":
    """Python reads a script with another tokenizer than `compile` has. They agree on correct code in plain UTF-8.

    A warning too is left to a fresh start, which gives it before the imports can have changed the filters.
    """
    text = source.decode("utf-8").replace("\r\n", "\n")
    first_lines = " ".join(text.split("\n", 2)[:2]) + " "
    if "coding" in first_lines.replace("coding: utf-8 ", "") or "\0" in text or "\r" in text or text.endswith("\\\n"):
        raise ValueError(path)
    filters = getattr(sys.modules.get("warnings"), "filters", _warnings.filters)
    filters.insert(0, ("error", None, Warning, None, 0))
    try:
        return compile(source, path, "exec", dont_inherit=True)
    finally:
        del filters[0]


def _flush_as_after_a_script() -> None:
    """Python does this before it prints a traceback or the message of an exit, and not after a module."""
    for name in ("stderr", "stdout"):
        try:  # noqa: SIM105 - the server imports no module that the tool might not
            getattr(sys, name).flush()
        except Exception:
            pass


def _take_over_main() -> "dict[str, Any]":
    """Empties `__main__`, which has been `start.py` so far, and returns what any script would have found there."""
    names = vars(sys.modules["__main__"])
    kept = {name: value for name, value in names.items() if name.startswith("__")}
    names.clear()
    return kept


def _import_for_good(imports: "Any", names: "dict[str, Any]", guard: Guard) -> None:
    """Each command runs the statements again. They must then find what they found the first time."""
    code = compile(imports, "<script>", "exec", dont_inherit=True)
    first, second = {"__name__": "__main__", **names}, {"__name__": "__main__", **names}
    exec(code, first)
    exec(code, second)
    if first.keys() != second.keys() or any(first[name] is not second[name] for name in first):
        guard.refuse("replaces a name that it has imported")
