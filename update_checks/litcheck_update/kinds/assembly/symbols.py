"""Finds functions in any target's assembly by their symbols, where LLVM's script needs comments that may be absent."""

import re
from collections.abc import Collection, Iterator
from itertools import pairwise
from typing import NamedTuple

from litcheck_harness.reading.language import Extent, first_line
from litcheck_update.kinds.llvm.names import spellings, unquote
from litcheck_update.writers.text import split_lines

_LABEL = re.compile(r'^(?P<symbol>"[^"\n]*"|[^\s:"]+):(?:[ \t]*[#;@!/]+ *@(?P<name>.+?)|[ \t]*[#;@!/].*)?$', re.M)
_TYPED = re.compile(r'\.type\s+("[^"\n]*"|[^\s,]+), ?[@%#]function')
_PTX_HEADER = re.compile(r"^(?:\.\w+\s+)*\.(?:func|entry)\s+(?:\([^)]*\)\s*)?([^(\s]+)\([^)]*\)(?![^{]*;\n)", re.M)
_SPIRV_FUNCTION = re.compile(r"(?P<header>(?P<id>%\d+) = OpFunction .*)\n(?P<body>[\s\S]*?OpFunctionEnd)")
_RUN_UP = re.compile(
    r"(?:(?:\.?L(?:func_begin\d+|\S+\$local):"
    r"|[ \t]*\.(?:cfi_(?:startproc|personality|lsda)|seh_proc|fnstart|type)\b).*\n)*"
)
_END = re.compile(
    r"^[ \t]*(?:(?:\.?L|\$)func_end\d+:|\.(?:cfi_endproc|seh_endproc|fnend|size|end|subsections_via_symbols)\b"
    r"|\S+ -- End function|end_function|\.(?:globl|ident)\s|\.section\s+\"?\.note)",
    re.MULTILINE,
)
_BEGIN_COMMENT = re.compile(r"^.*-- Begin function (\S+)", re.MULTILINE)
_OTHER_SECTION = re.compile(r"^[ \t]*\.(?:section|amdhsa_kernel)\b", re.MULTILINE)
_CLOSE = re.compile(r"^(?:[^:\n]*-- (?:End|Begin) function|[ \t]*(?:\.size\s|\.end\s|end_function))", re.MULTILINE)


class Symbol(NamedTuple):
    name: str
    label: str
    """The text that finds it in the output."""
    start: int
    """Of the line after the label."""
    header: int
    end: int | None = None


def symbols(output: str, defined: Collection[str]) -> list[Symbol]:
    """`defined` names the test's own functions, which need no other sign of being functions."""
    if "OpFunctionEnd" in output:
        names = dict(re.findall(r'OpName (%\d+) "([^"\n]+)"', output))
        found = (function for function in _SPIRV_FUNCTION.finditer(output) if "OpLabel" in function["body"])
        return [
            Symbol(names[f["id"]], " ".join(f["header"].split()), f.start("body"), f.start(), f.end())
            for f in found
            if f["id"] in names
        ]
    if ".address_size" in output:
        headers = _PTX_HEADER.finditer(output)
        return [Symbol(h[1], f"{h[1]}(", output.find("\n", h.end()) + 1, h.start()) for h in headers]
    typed = set(_TYPED.findall(output))
    labels: dict[str, Symbol] = {}
    for label in _LABEL.finditer(output):
        symbol = label["symbol"]
        names_given = [*spellings(symbol), *([unquote(label["name"])] if label["name"] else [])]
        name = next((name for name in names_given if name in defined), None)
        if name is None and symbol in typed and not symbol.endswith("$local"):
            name = unquote(symbol)
        # An alias or an entry point may follow the function's own label.
        if name is not None and (name not in labels or label["name"]):
            labels[name] = Symbol(name, f"{symbol}:", label.end() + 1, label.start())
    return sorted(labels.values(), key=lambda found: found.start)


def bodies(output: str, found: list[Symbol]) -> Iterator[tuple[Symbol, list[str]]]:
    for symbol, following in pairwise([*found, None]):
        if symbol:
            limit = symbol.end or (following.header if following else len(output))
            run_up = _RUN_UP.match(output, symbol.start, limit)
            start = run_up.end() if run_up else symbol.start
            end = _END.search(output, start, limit)
            yield symbol, split_lines(output[start : end.start() if end else limit].rstrip().lstrip("\n"))


def extents(output: str, defined: Collection[str]) -> Iterator[Extent]:
    """With the directives around each function's code."""
    begun = {unquote(comment[1]): comment.start() for comment in _BEGIN_COMMENT.finditer(output)}
    found = symbols(output, {*defined, *begun})
    for symbol, following in pairwise([*found, None]):
        if symbol:
            limit = symbol.end or (following.header if following else len(output))
            end = first_line(_CLOSE, output, symbol.start, limit)
            code_end = first_line(_OTHER_SECTION, output, symbol.start, first_line(_END, output, symbol.start, end))
            yield Extent(symbol.name, min(begun.get(symbol.name, limit), symbol.header), symbol.start, code_end, end)
