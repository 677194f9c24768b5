"""Each name that the adapter takes from lit has the signature that litcheck was written for."""

import ast
import inspect
from importlib import import_module
from pathlib import Path

from litcheck_harness import lit_adapter


def borrowed():
    for path in Path(lit_adapter.__file__).parent.glob("*internals.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom):
                yield from ((node.module, alias.name) for alias in node.names)


def shape(thing):
    if callable(thing):
        return f"({', '.join(inspect.signature(thing).parameters)})"
    return f": {type(thing).__name__}"


def test_signatures():
    found = sorted({f"{module}.{name}{shape(getattr(import_module(module), name))}" for module, name in borrowed()})
    assert found == Path(__file__).with_name("signatures.txt").read_text().splitlines()
