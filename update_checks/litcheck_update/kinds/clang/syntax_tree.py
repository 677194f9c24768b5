"""Reads the line and the symbol of each function from clang's dump of its syntax tree."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

_CONTAINERS = {"TranslationUnitDecl", "NamespaceDecl", "LinkageSpecDecl", "CXXRecordDecl"}
_SPECIALISATION = "ClassTemplateSpecializationDecl"
_FUNCTIONS = {"FunctionDecl", "CXXMethodDecl", "CXXConstructorDecl", "CXXDestructorDecl", "CXXConversionDecl"}
_BODIES = {"CompoundStmt", "CXXTryStmt", "CoroutineBodyStmt"}
_DOCUMENT = re.compile(r"^\{", re.MULTILINE)

Node = dict[str, Any]


class Declaration(NamedTuple):
    line: int
    """That of its name, from 1."""
    name: str
    symbol: str
    spelling: str
    """What its line must contain."""
    is_static: bool = False
    has_body: bool = True
    is_included: bool = False
    is_missed_by_script: bool = False
    """Whether LLVM's script gives it no checks."""


def dump_command(clang: Sequence[str], only: str = "") -> list[str]:
    """`only` limits the dump to the declarations that have it in their names."""
    flags = ["-ast-dump=json", *([f"-ast-dump-filter={only}"] if only else [])]
    if "-cc1" not in clang:
        flags = [word for flag in flags for word in ("-Xclang", flag)]
    return [*clang, "-fsyntax-only", "-o", "-", *flags]


def declarations(dump: str) -> Iterator[Declaration]:
    """A filter, or a driver that compiles for several targets, gives several documents."""
    decoder = json.JSONDecoder()
    for start in _DOCUMENT.finditer(dump):
        yield from _below(decoder.raw_decode(dump, start.start())[0], None)


def _below(node: Node, specialisation: Node | None, outer_line: int | None = None) -> Iterator[Declaration]:
    kind, children = node.get("kind"), node.get("inner", ())
    if kind in _CONTAINERS or kind == _SPECIALISATION:
        for child in children:
            yield from _below(child, node if kind == _SPECIALISATION else None, _line_of_linkage(node))
    elif kind in _FUNCTIONS:
        anchor, storage = specialisation or node, node.get("storageClass")
        parts = {child.get("kind") for child in children} - {None, "ParmVarDecl"}
        is_builtin = node.get("isImplicit") and storage == "extern"
        place = anchor.get("loc", {})
        # The dump gives no line for a name from a macro, or on the line of what precedes it.
        line = place.get("line") or (outer_line if "col" in place else None)
        if parts and not is_builtin and line:
            name: str = node.get("name", "")
            yield Declaration(
                line,
                name,
                node.get("mangledName", name),
                anchor.get("name", name),
                is_static=storage == "static",
                has_body=not parts.isdisjoint(_BODIES),
                is_included="includedFrom" in place,
                is_missed_by_script="line" not in place,
            )


def _line_of_linkage(node: Node) -> int | None:
    """That of the `extern "C"` before a single declaration."""
    if node.get("kind") != "LinkageSpecDecl" or node.get("hasBraces"):
        return None
    line: int | None = node.get("loc", {}).get("line")
    return line
