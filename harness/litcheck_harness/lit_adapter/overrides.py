"""Notices a configuration that has replaced a part of lit's way of running a test."""

from importlib import import_module
from typing import Any

from lit.formats import ShTest

_MODULES = ("TestRunner", "InprocBuiltins", "ShCommands", "ShellEnvironment", "ShUtil", "util")


def _definitions() -> list[tuple[Any, str, object]]:
    """Each name of the modules that run a test, and of their classes, with its owner's names and its value."""
    owners: list[Any] = [ShTest]
    for name in _MODULES:
        module = import_module(f"lit.{name}")
        owners.append(module)
        for value in vars(module).values():
            if isinstance(value, type) and value.__module__ == module.__name__:
                owners.append(value)
    return [
        (vars(owner), name, value) for owner in owners for name, value in vars(owner).items() if _counts(name, value)
    ]


def _counts(name: str, value: object) -> bool:
    # Python and lit change some private data as they go.
    return callable(value) or not name.startswith("_")


_AS_RELEASED = _definitions()


def is_plain_shtest(test_format: object) -> bool:
    """Whether lit would run the format's tests with its own code alone."""
    if type(test_format) is not ShTest or "execute" in vars(test_format):
        return False
    return all(names.get(name) is value for names, name, value in _AS_RELEASED)
