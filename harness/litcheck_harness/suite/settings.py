"""Reads `litcheck.yaml`."""

import difflib
import os
import re
import shlex
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from litcheck_harness.llvm.identity import EMBEDDED
from litcheck_harness.problem import Problem

if TYPE_CHECKING:
    from yaml import Node

FILE_NAME = "litcheck.yaml"
MAX_BYTES = 1 << 20


class Probe(NamedTuple):
    """A feature that is present if a command succeeds."""

    run: str
    hint: str = ""


class TextFormat(NamedTuple):
    """How the output of a compiler, and its tests, divide into functions."""

    function: re.Pattern[str]
    """Matches the line that starts one in the output. Its first group is the name."""
    test_function: re.Pattern[str]
    """The same in a test."""
    comment: str | None = None
    """The comment leader of the tests. By default, that of their RUN lines."""
    variables: re.Pattern[str] | None = None
    """Matches the names in the output that may change without a change of meaning."""


@dataclass(frozen=True)
class Settings:
    path: str | None = None
    name: str | None = None
    suffixes: tuple[str, ...] = ()
    llvm: str | None = None
    """EMBEDDED, or an absolute folder."""
    build_dir: str | None = None
    against: str | None = None
    """The folder of the compiler before a change."""
    output: str | None = None
    search_path: tuple[str, ...] = ()
    root_substitution: str | None = None
    targets: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    features: tuple[str, ...] = ()
    probes: Mapping[str, Probe] = field(default_factory=dict)
    substitutions: Mapping[str, str] = field(default_factory=dict)
    environment: Mapping[str, str] = field(default_factory=dict)
    excludes: tuple[str, ...] = ()
    timeout: int | None = None
    warm: tuple[str, ...] = ()
    warm_imports: bool = False
    lint_ignore: tuple[str, ...] = ()
    kinds: Mapping[str, str] = field(default_factory=dict)
    """From the suffix of a test to the name of a built-in kind of checks, or of a format."""
    formats: Mapping[str, TextFormat] = field(default_factory=dict)
    generators: Mapping[str, str] = field(default_factory=dict)
    """From a script's name in NOTE lines to the command that regenerates `%s` with it."""
    lines: Mapping[str, int] = field(default_factory=dict)
    """The line of each key, for errors that only show later."""


class _Invalid(Exception):
    def __init__(self, node: "Node", message: str) -> None:
        super().__init__(message)
        self.line = node.start_mark.line + 1


def read_settings(path: str) -> Settings | Problem:
    import yaml  # Slow to import, and most suites have no such file.

    try:
        if os.path.getsize(path) > MAX_BYTES:
            return Problem(f"larger than the limit of {MAX_BYTES >> 20} MiB", path)
        with open(path, "rb") as file:
            content = file.read()
        # Nodes rather than values: they know their lines, and leave `on` and `1.10` as they were written.
        root = yaml.compose(content, yaml.SafeLoader)
        return _settings(path, root) if root else Settings(path)
    except _Invalid as error:
        return Problem(str(error), path, error.line)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        return Problem(f"not valid YAML: {', '.join(filter(None, [error.context, error.problem]))}", path, line)
    except yaml.reader.ReaderError as error:
        # The position counts bytes where decoding failed, and characters where one of them is not allowed.
        before = content[: error.position]
        if error.encoding == "unicode":
            before = content.decode(errors="replace")[: error.position].encode()
        return Problem(f"not UTF-8 text: {str(error).splitlines()[0]}", path, before.count(b"\n") + 1)
    except RecursionError:
        return Problem("nested too deeply", path)
    except OSError as error:
        return Problem(error.strerror or str(error), path)


def _settings(path: str, root: "Node") -> Settings:
    if _kind(root) == "scalar" and not root.value:
        return Settings(path)  # A lone `---`.
    folder = os.path.dirname(os.path.abspath(path))
    readers: dict[str, Callable[[Node], Any]] = {
        "name": _text,
        "suffixes": _texts,
        "llvm": lambda node: _llvm(node, folder),
        "build-dir": lambda node: _folder(node, folder),
        "against": lambda node: _folder(node, folder),
        "output": lambda node: _folder(node, folder),
        "search-path": lambda node: tuple(_folder(item, folder) for item in _items(node)),
        "root-substitution": _name,
        "targets": lambda node: {name: _flags(value) for name, value in _entries(node).items()},
        "features": _texts,
        "probes": lambda node: {name: _probe(value) for name, value in _entries(node).items()},
        "substitutions": _text_entries,
        "environment": _variables,
        "excludes": _texts,
        "timeout": _seconds,
        "warm": _texts,
        "warm-imports": _switch,
        "lint-ignore": _texts,
        "kinds": _text_entries,
        "formats": _formats,
        "generators": _text_entries,
    }
    values = {key.replace("-", "_"): readers[key](node) for key, node in _entries(root, readers).items()}
    return Settings(path, lines={key.value: key.start_mark.line + 1 for key, _ in root.value}, **values)


def _kind(node: "Node") -> str:
    return str(getattr(node, "id"))  # noqa: B009 - only the subclasses declare it


def _entries(node: "Node", known: Collection[str] | None = None) -> dict[str, "Node"]:
    if _kind(node) != "mapping":
        raise _Invalid(node, "expected lines of the form `key: value`")
    entries: dict[str, Node] = {}
    for key_node, value in node.value:
        key = _text(key_node)
        if not key:
            raise _Invalid(key_node, "a key cannot be empty")
        if key in entries:
            raise _Invalid(key_node, f"the key '{key}' is given twice")
        if known is not None and key not in known:
            nearest = difflib.get_close_matches(key.lower(), known, n=1, cutoff=0)[0]
            raise _Invalid(key_node, f"unknown key '{key}'; the nearest known key is '{nearest}'")
        entries[key] = value
    return entries


def _text(node: "Node") -> str:
    if _kind(node) != "scalar":
        raise _Invalid(node, "expected one value, not a list or a mapping")
    return str(node.value)


def _name(node: "Node") -> str:
    if not _text(node):
        raise _Invalid(node, 'expected a name, such as "%root"')
    return _text(node)


def _items(node: "Node") -> list["Node"]:
    if _kind(node) != "sequence":
        raise _Invalid(node, "expected a list, such as [a, b]")
    return list(node.value)


def _texts(node: "Node") -> tuple[str, ...]:
    return tuple(map(_text, _items(node)))


def _folder(node: "Node", start: str) -> str:
    if not _text(node) or "\0" in _text(node):
        raise _Invalid(node, "expected a folder")
    return os.path.normpath(os.path.join(start, os.path.expanduser(_text(node))))


def _text_entries(node: "Node") -> dict[str, str]:
    return {name: _text(value) for name, value in _entries(node).items()}


def _variables(node: "Node") -> dict[str, str]:
    for name, value in _entries(node).items():
        if "=" in name or "\0" in name + _text(value):
            raise _Invalid(value, f"{name!r} cannot be set: a name has no '=', and neither name nor value a NUL")
    return _text_entries(node)


def _llvm(node: "Node", folder: str) -> str:
    value = _text(node)
    if not value:
        raise _Invalid(node, f"expected '{EMBEDDED}' or a folder")
    return value if value == EMBEDDED else os.path.join(folder, os.path.expanduser(value))


def _flags(node: "Node") -> tuple[str, ...]:
    try:
        flags = _texts(node) if _kind(node) == "sequence" else tuple(shlex.split(_text(node)))
    except ValueError as error:
        raise _Invalid(node, f"cannot split the target's flags: {error}") from None
    if not flags:
        raise _Invalid(node, "a target needs its flags, such as -mcpu=fiji")
    return flags


def _switch(node: "Node") -> bool:
    value = _text(node)
    if value not in ("true", "false"):
        raise _Invalid(node, f"expected true or false, not '{value}'")
    return value == "true"


def _seconds(node: "Node") -> int:
    value = _text(node)
    if not (value.isascii() and value.isdigit() and len(value) < 9):
        raise _Invalid(node, f"expected a whole number of seconds, not '{value}'")
    return int(value)


def _probe(node: "Node") -> Probe:
    entries = _entries(node, ("run", "hint"))
    if "run" not in entries:
        raise _Invalid(node, "a probe needs a command under 'run'")
    return Probe(**{key: _text(value) for key, value in entries.items()})


def _formats(node: "Node") -> dict[str, TextFormat]:
    formats = {}
    for name, value in _entries(node).items():
        if not re.fullmatch(r"[\w-]+", name, re.ASCII):
            raise _Invalid(value, f"the name of a format has only letters, digits, _ and -, unlike '{name}'")
        formats[name] = _format(value)
    return formats


def _format(node: "Node") -> TextFormat:
    entries = _entries(node, ("function", "test-function", "comment", "variables"))
    if "function" not in entries:
        raise _Invalid(node, "a format needs, under 'function', the regex that starts a function in the output")
    return TextFormat(
        function=_function_regex(entries["function"]),
        test_function=_function_regex(entries.get("test-function", entries["function"])),
        comment=_leader(entries["comment"]) if "comment" in entries else None,
        variables=_regex(entries["variables"]) if "variables" in entries else None,
    )


def _leader(node: "Node") -> str:
    if not re.fullmatch(r"[^\s:]+", _text(node)):
        raise _Invalid(node, "expected what starts a comment, in quotes, such as '#'")
    return _text(node)


def _regex(node: "Node") -> re.Pattern[str]:
    try:
        pattern = re.compile(_text(node))
    except (re.error, OverflowError) as error:
        raise _Invalid(node, f"not a regular expression: {error}") from None
    if pattern.match(""):
        raise _Invalid(node, "this regex matches empty text, and so matches everywhere")
    return pattern


def _function_regex(node: "Node") -> re.Pattern[str]:
    pattern = _regex(node)
    if not pattern.groups:
        raise _Invalid(node, r"the regex needs a group for the function's name, as in 'func (\w+)'")
    return pattern
