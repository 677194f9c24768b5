"""Finds functions in any target's assembly by their symbols, where LLVM's script needs comments that may be absent."""

import re
from bisect import bisect_left
from collections.abc import Collection, Iterator
from typing import NamedTuple

from litcheck_harness.reading.language import Extent, first_line, line_after
from litcheck_update.kinds.llvm.names import spellings, unquote

INSTRUCTION = re.compile(
    # Not the declarations of SPIR-V, the end of a WebAssembly function or the same way into every PowerPC function.
    r"^(?:\t+| )(?!(?:%\d+ = )?Op(?!Return|Branch)[A-Z]|end_function)"
    r"(?!.*\.(?:TOC\.-|Lfunc_(?:gep|toc))|add r?2, r?2, r?12$)"
    r"(?![\w.$]+:(?:\s|$))(?:[A-Za-z_%(]|\*\(|@!?%).*",
    re.MULTILINE,
)
_LABEL = re.compile(r'^(?P<symbol>"[^"\n]*"|[^\s:"]+):(?:[ \t]*[#;@!/*]+ *@(?P<name>.+?)|[ \t]*[#;@!/*].*)?$', re.M)
# With -function-sections, AIX enters a function's section after its descriptor, and prints no label.
_OWN_SECTION = re.compile(
    r"^\t\.csect (?P<symbol>\S+)\[DS\].*\n(?:[^#\n]*+(?:# @(?P<name>.++)|#(?! @).*+)?\n){3,12}?"
    r"\t(?P<label>\.csect \.(?P=symbol)\[PR\]).*",
    re.MULTILINE,
)
_RENAMED = re.compile(r'^\t\.rename\t(\S+),"(.*)"$', re.MULTILINE)
_TYPED = re.compile(r'\.type\s+("[^"\n]*"|[^\s,]+), ?[@%#]function')
_PART = re.compile(r"(?:\$local|\.cold|\.eh|\.__part\.\d+)\Z")
_PTX_HEADER = re.compile(r"^(?:\.\w+\s+)*\.(?:func|entry)\s+(?:\([^)]*\)\s*)?([^(\s]+)\([^)]*\)(?![^{]*;\n)", re.M)
_SPIRV_FUNCTION = re.compile(r"(?P<header>(?P<id>%\d+) = OpFunction .*)\n(?P<body>[\s\S]*?OpFunctionEnd)")
_RUN_UP = re.compile(
    r"(?:(?:\.?L(?:func_begin\d+|\S+\$local):"
    r"|[ \t]*\.(?:cfi_(?:startproc|personality|lsda)|seh_proc|fnstart|type)\b).*\n)*\n*"
)
_END = re.compile(
    r"^[ \t]*(?:(?:\.?L|\$|L#)func_end\d+:|\.(?:cfi_endproc|seh_endproc|fnend|size|end|subsections_via_symbols)\b"
    r"|\S+ -- End function|end_function|\.(?:globl|ident)\s|\.section\s+\"?\.note|L\.\.\S+:\n\t\.vbyte\t4, 0x0+\b)",
    re.MULTILINE,
)
_BEGIN_COMMENT = re.compile(r"-- Begin function (.+)")
_END_COMMENT = re.compile(r"-- End function")
_OTHER_SECTION = re.compile(r"^[ \t]*\.(?:section|amdhsa_kernel)\b", re.MULTILINE)
_CLOSE = re.compile(r"^(?:[^:\n]*-- (?:End|Begin) function|[ \t]*(?:\.size\s|\.end\s|end_function))", re.MULTILINE)


class Symbol(NamedTuple):
    name: str
    label: str
    """The text that finds it in the output."""
    header: int
    start: int
    """Of the line after the label."""
    limit: int = 0
    """Nothing from here on is part of it. Before that may lie several sections, and funclets."""


def symbols(output: str, defined: Collection[str]) -> list[Symbol]:
    """`defined` names the test's own functions, which need no other sign of being functions."""
    if "OpFunctionEnd" in output:
        return list(_of_spirv(output))
    ends = [_line_start(output, comment.start()) for comment in _END_COMMENT.finditer(output)]
    found = list(_of_ptx(output, defined)) if ".address_size" in output else _labelled(output, defined, ends)
    limits = []
    for symbol, following in zip(found, [*(later.header for later in found[1:]), len(output)], strict=False):
        at = bisect_left(ends, symbol.start)
        size = -1 if ends else output.find(f"\t.size\t{symbol.label[:-1]},", symbol.start, following)
        limits.append(min([following, *ends[at : at + 1]]) if size < 0 else size)
    return [symbol._replace(limit=limit) for symbol, limit in zip(found, limits, strict=True)]


def body_span(output: str, symbol: Symbol) -> tuple[int, int]:
    run_up = _RUN_UP.match(output, symbol.start, symbol.limit)
    start = run_up.end() if run_up else symbol.start
    return start, first_line(_END, output, after_code(output, start, symbol.limit), symbol.limit)


def after_code(output: str, start: int, limit: int) -> int:
    """The line after the last instruction in this stretch, or `start` if it has none."""
    end = limit
    while end > start:
        line = max(_line_start(output, end - 1), start)
        if INSTRUCTION.match(output, line, end):
            return end
        end = line
    return start


def extents(output: str, defined: Collection[str]) -> Iterator[Extent]:
    """With the directives around each function's code."""
    begun = sorted(_line_start(output, comment.start()) for comment in _BEGIN_COMMENT.finditer(output))
    found, end = symbols(output, defined), 0
    for symbol, following in zip(found, [*(later.header for later in found[1:]), len(output)], strict=False):
        start = min([symbol.header, *begun[bisect_left(begun, end) :][:1]])
        last = after_code(output, symbol.start, symbol.limit)
        end = first_line(_CLOSE, output, last, following)
        code_end = first_line(_OTHER_SECTION, output, last, first_line(_END, output, last, min(end, symbol.limit)))
        yield Extent(symbol.name, start, symbol.start, code_end, end)
        end = line_after(output, end) if output.find("-- End", end, line_after(output, end)) >= 0 else end


def _labelled(output: str, defined: Collection[str], ends: list[int]) -> list[Symbol]:
    begun = set(_BEGIN_COMMENT.findall(output))
    typed = {unquote(symbol) for symbol in _TYPED.findall(output) if not _PART.search(symbol)}
    renamed = dict(_RENAMED.findall(output)) if "\t.rename\t" in output else {}
    has_underscores = "\t.subsections_via_symbols" in output
    ranked: dict[str, tuple[tuple[bool, bool], Symbol]] = {}
    for label in (*_LABEL.finditer(output), *(_OWN_SECTION.finditer(output) if "[DS]" in output else ())):
        symbol, comment = label["symbol"], unquote(label["name"] or "")
        spelt = spellings(renamed.get(symbol) or symbol)[has_underscores and symbol.startswith("_") :]
        # The comment is the name in IR, which only Arm64EC has changed.
        said = [comment, *(spellings(comment) if comment.startswith(("#", "?")) else ())]
        name = next((name for name in (*said, *(() if comment in begun else spelt)) if name in defined), None)
        name = name or next((name for name in (comment, *spelt[:2]) if name in begun), None)
        if name := name or (unquote(symbol) if unquote(symbol) in typed else None):
            # A descriptor, an alias or an entry point may have the comment, and a variable a name like its own.
            rank, text = (name in spelt, bool(comment)), label.groupdict().get("label", f"{symbol}:")
            if name not in ranked or rank > ranked[name][0]:
                ranked[name] = rank, Symbol(name, text, label.start(), label.end() + 1)
    found: list[Symbol] = []
    for symbol in sorted((symbol for _, symbol in ranked.values()), key=lambda symbol: symbol.start):
        # Inline assembly can declare a function in the middle of another.
        is_inner = found and bisect_left(ends, found[-1].start) == bisect_left(ends, symbol.start) < len(ends)
        if not (is_inner and found[-1].name in begun) or symbol.name in defined or symbol.name in begun:
            found.append(symbol)
    return found


def _of_spirv(output: str) -> Iterator[Symbol]:
    names = dict(re.findall(r'OpName (%\d+) "([^"\n]+)"', output))
    for found in _SPIRV_FUNCTION.finditer(output):
        if "OpLabel" in found["body"] and found["id"] in names:
            label = " ".join(found["header"].split())
            yield Symbol(names[found["id"]], label, found.start(), found.start("body"), found.end())


def _of_ptx(output: str, defined: Collection[str]) -> Iterator[Symbol]:
    for header in _PTX_HEADER.finditer(output):
        name = next((name for name in spellings(header[1]) if name in defined), header[1])
        yield Symbol(name, f"{header[1]}(", header.start(), line_after(output, header.end()))


def _line_start(output: str, offset: int) -> int:
    return output.rfind("\n", 0, offset) + 1
