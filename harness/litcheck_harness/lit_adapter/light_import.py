"""Imports lit without three heavy modules that it hardly needs, which take a quarter of a short run's time."""

import sys
from importlib import import_module
from types import ModuleType

_MAJOR_VERSION = 23


def import_lit() -> None:
    version = import_module("lit").__versioninfo__
    if version[0] != _MAJOR_VERSION:
        # pip only warns when a project's own pin replaces the lit that litcheck asked for.
        found = ".".join(map(str, version))
        raise OSError(f"needs lit {_MAJOR_VERSION}, not {found}; install litcheck apart, with pipx or `uv tool`")
    # `unittest` is there for the module's own tests, and `saxutils` brings all of `urllib` for one function.
    _import_with_stand_in("lit.BooleanExpression", "unittest", TestCase=object)
    _import_with_stand_in("lit.reports", "xml.sax.saxutils", quoteattr=_quote_attribute)
    _import_with_stand_in("lit.run", "multiprocessing", __getattr__=_from_multiprocessing)


def _from_multiprocessing(name: str) -> object:
    if name.startswith("_"):
        raise AttributeError(name)
    return getattr(import_module("multiprocessing"), name)


def _quote_attribute(text: str) -> str:
    from xml.sax.saxutils import quoteattr

    return quoteattr(text)


def _import_with_stand_in(module: str, heavy: str, **names: object) -> None:
    if heavy in sys.modules:
        return
    stand_in = sys.modules[heavy] = ModuleType(heavy)
    vars(stand_in).update(names)
    try:
        import_module(module)
    finally:
        del sys.modules[heavy]
