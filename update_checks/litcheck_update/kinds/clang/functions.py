"""Finds where the source defines each function that clang prints.

The dump of the syntax tree tells, but with a header such as arm_sve.h it is 140 MB. So only small code is dumped whole.
Elsewhere a function whose symbol spells out its name is found in the text, and clang is asked about the others by name.
"""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby

from litcheck_update.generators.task import CannotGenerate, Run, Task
from litcheck_update.kinds.clang import source_text
from litcheck_update.kinds.clang.source_text import Head
from litcheck_update.kinds.clang.syntax_tree import Declaration, declarations, dump_command

_CLANG = re.compile(r"(?:.*[/-])?clang(?:\+\+|-cl|-dxc)?(?:-[\d.]+)?(?:\.exe)?")
_BRINGS_HEADERS = re.compile(r"-(?:include|finclude-default-header|-?driver-mode=dxc|-?cuda-|-?offload-)(?!-pch)")
_LEADING_UNDERSCORE = re.compile(r'^target datalayout = "[^"\n]*?m:[ox]', re.MULTILINE)
_AT_FILE_SCOPE = re.compile(r"_ZL?(\d+)")
_SHARED_START = 4


def clang_command(run: Run) -> Sequence[str]:
    """Empty if the output does not come from clang."""
    return next((words for words in run.pipeline if words and _CLANG.fullmatch(words[0])), ())


def locate(task: Task, printed: Mapping[Run, Sequence[str]]) -> dict[int, list[Declaration]]:
    """By index in the source's lines. The answer outlasts a change of comments, so each question is asked once."""
    source = task.source
    code = {at: line for at, line in enumerate(source.lines) if line.strip() and not line.lstrip().startswith("//")}
    key = (__name__, tuple(code.values()), tuple(map(tuple, printed.values())))
    if key not in task.tools.memory:
        ranks = {source.numbers[at]: rank for rank, at in enumerate(code)}
        task.tools.memory[key] = [(ranks[d.line], d) for d in _pooled(task, printed) if d.line in ranks]
    places, found = list(code), dict[int, list[Declaration]]()
    for rank, declaration in task.tools.memory[key]:
        on_line = found.setdefault(places[rank], [])
        if declaration.spelling in code[places[rank]] and all(declaration.symbol != d.symbol for d in on_line):
            on_line.append(declaration)
    return found


def _pooled(task: Task, printed: Mapping[Run, Sequence[str]]) -> Iterator[Declaration]:
    source, text = task.source, "\n".join(task.source.lines)
    heads = [head._replace(line=source.numbers[head.line - 1]) for head in source_text.heads(text)]
    is_small = source_text.is_small(text, os.path.dirname(source.path))
    includes_itself = re.search(rf'#\s*include\s*(?:__FILE__|"{re.escape(os.path.basename(source.path))}")', text)
    explained: set[str] | None = None
    for run, symbols in printed.items():
        if explained is not None and explained.issuperset(symbols):
            continue
        explained = {*symbols, *(explained or ())}
        decorated = _LEADING_UNDERSCORE.search(run.output) is not None
        whole = is_small and not any(map(_BRINGS_HEADERS.match, clang_command(run)))
        dumped = _dumped(task, run, "") if whole else None
        if dumped is None:
            plain = list(_plain(heads, symbols))
            # There LLVM's script leaves the underscore on the symbol of a static function, which then gets no checks.
            yield from (d._replace(symbol=f"_{d.symbol}") if decorated and d.is_static else d for d in plain)
            filters = _filters(heads, set(symbols).difference(d.symbol for d in plain))
            dumped = [d for only in filters for d in _dumped(task, run, only) or ()]
        for d in dumped:
            if includes_itself or not d.is_included:
                yield d._replace(symbol=d.symbol.removeprefix("_")) if decorated and not d.is_static else d


def _dumped(task: Task, run: Run, only: str) -> list[Declaration] | None:
    if not (clang := clang_command(run)):
        return None
    try:
        return list(declarations(task.tools.ask(run, dump_command(clang, only))))
    except (CannotGenerate, ValueError, RecursionError):
        return None


def _plain(heads: Sequence[Head], symbols: Sequence[str]) -> Iterator[Declaration]:
    """The functions at file scope that are alone of their name."""
    counts = Counter(head.name for head in heads)
    symbols_of: dict[str, list[str]] = {}
    for symbol in symbols:
        symbols_of.setdefault(_name_at_file_scope(symbol), []).append(symbol)
    for line, name, words, shares_line in heads:
        found = symbols_of.get(name, [name] if words else [])
        if counts[name] == 1 and len(found) == 1 and not shares_line:
            yield Declaration(line, name, found[0], name, is_static="static" in words)


def _name_at_file_scope(symbol: str) -> str:
    if not (mangled := _AT_FILE_SCOPE.match(symbol)):
        return symbol
    end = mangled.end() + int(mangled[1])
    is_template = symbol.startswith("I", end)
    return symbol if is_template else symbol[mangled.end() : end]


def _filters(heads: Sequence[Head], symbols: Collection[str]) -> list[str]:
    """A few starts of names, which between them select the functions that may have these symbols."""
    text = "\n".join(symbols)
    names = {head.name for head in heads if not head.shares_line}
    wanted = [n for n in names if n in symbols or f"{len(n)}{n}" in text or f"__{n}" in text or _is_operator(n, text)]
    groups = groupby(sorted(wanted), key=lambda name: name[:_SHARED_START])
    return [os.path.commonprefix(list(group)) for _, group in groups]  # noqa: RUF071 - names, not paths


def _is_operator(name: str, symbols: str) -> bool:
    return name == "operator" and "_Z" in symbols
