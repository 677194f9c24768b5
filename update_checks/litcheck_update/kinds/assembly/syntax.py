"""Where LLVM's script takes a function's assembly to start and end, target by target."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from litcheck_update.generators.text import split_lines

_BEGIN = r"(?:\s*\.?Lfunc_begin[^:\n]*:\n)?"
_LOCAL = r"(?:\.L(?P=name)\$local:\n)?(?:\s*\.type\s+\.L(?P=name)\$local,@function\n)?"
_START_PROC = r"(?:[ \t]+\.cfi_startproc\n)?"
_BLOCK_COMMENT = r"(?=^##?[ \t][^:]+:)"
_RISCV_RUN_UP = _LOCAL.replace(r"\.L", r"\s*\.?L") + _BEGIN + r"[^:]*?" + _BLOCK_COMMENT
_FUNC_END = r"^\.Lfunc_end\d+:\n"
_ANY_FUNC_END = r"^[ \t]*\.?Lfunc_end\d+:\n"


class Body(NamedTuple):
    name: str
    lines: list[str]
    span: tuple[int, int]


@dataclass(frozen=True)
class Syntax:
    head: str
    """All that precedes the body, with the group `name`."""
    end: str
    """NAME stands for the function's name."""
    empty_lines_kept: Literal["none", "all", "all but one"] = "none"
    """Of those just before the end."""
    family: str = ""
    """Which scrubbing it gets."""
    label_end: str = ":"
    takes_bare_labels: bool = False

    def bodies(self, output: str, functions: Collection[str] = ()) -> Iterator[Body]:
        """LLVM's script takes any bare label for a header, and so loses the next function. Here `functions` decides."""
        head = re.compile(self.head, re.MULTILINE)
        position = 0
        while start := head.search(output, position):
            if self.takes_bare_labels and start[0].partition("\n")[0].endswith(":") and start["name"] not in functions:
                position = start.end()
                continue
            end = _end(self.end, start, output)
            if not end:
                return
            text = output[start.end() : end[0]]
            if self.empty_lines_kept != "all":
                text = text.rstrip() if self.empty_lines_kept == "none" else text.removesuffix("\n")
            yield Body(start["name"], split_lines(text), (start.end(), end[0]))
            position = end[1]


def _end(pattern: str, start: re.Match[str], output: str) -> tuple[int, int] | None:
    for end in re.compile(pattern, re.MULTILINE).finditer(output, start.end()):
        # On AIX a function ends at a label that is made from its name.
        aix = end.groupdict().get("aix")
        if aix is None or re.fullmatch(rf"{re.escape(start['name'])}\d+", aix):
            return end.span()
    return None


def first_spirv_body(output: str) -> Iterator[Body]:
    """LLVM's script finds no more than one."""
    for named in re.finditer(r'OpName (%\d+) "([^"\n]+)"', output):
        start = output.rfind(f"{named[1]} = OpFunction", named.end())
        if start >= 0 and (end := output.find("OpFunctionEnd", start)) >= 0:
            end += len("OpFunctionEnd")
            yield Body(named[2], split_lines(output[start:end]), (start, end))
            return


def _header(leader: str, *, name: str = r"[^:\n]+", quotes: bool = True, ending: str = "") -> str:
    reference = r'@"?(?P=name)"?' if quotes else "@(?P=name)"
    return rf"^_?(?P<name>{name}):[ \t]*{leader}[ \t]*{reference}{ending}\n"


def _mach_o(leader: str) -> str:
    return rf'^_(?P<name>[^:\n]+):[ \t]*{leader}[ \t]@"?(?P=name)"?\n'


def _plain(leader: str, run_up: str = "") -> Syntax:
    return Syntax(_header(leader) + run_up, _FUNC_END, "all but one")


def _like_riscv(run_up: str, *, quotes: bool = True, family: str = "") -> Syntax:
    return Syntax(_header("#+", quotes=quotes) + run_up + _RISCV_RUN_UP, _ANY_FUNC_END, family=family)


X86 = Syntax(
    r'^_?(?P<name>[^:\n]+):[ \t]*#+[ \t]*(?:@"?(?P=name)"?|-- Begin function (?P=name))\n'
    + (_BEGIN + _LOCAL + r"(?:[ \t]*\.(?:cfi_(?:startproc|personality|lsda)|seh_(?:proc|handler))\b.*\n)*")
    + _BLOCK_COMMENT,
    r"^[ \t]*(?:[^:\n]+:\s*\n\s*\.size|\.(?:cfi_endproc|globl|comm|(?:sub)?section)|#+ -- End function)",
    family="x86",
)
_AARCH64 = Syntax(
    _header("//", ending="(?: Function| Tail Call)?") + _START_PROC,
    r"^[ \t]*(?:\.Lfunc_end\d+|// -- End function)",
    family="arm",
)
_AARCH64_APPLE = Syntax(
    _mach_o(";") + r"(?:[ \t]+\.cfi_startproc\n\s*)?",
    r"^(?:[ \t]*\.cfi_endproc\n\s*)?[ \t]*; -- End function",
    "all",
    "arm",
)
_ARM = Syntax(
    r'^(?P<name>[0-9A-Za-z_$]+):[ \t]*@+[ \t]*@"?(?P=name)"?\n' + _LOCAL + r"\s+\.fnstart\n",
    r"^\.Lfunc_end\d+:",
    "all",
    "arm",
)
_ARM_IOS = Syntax(_mach_o("@"), r"^[ \t]*@ -- End function", "all", "arm")
_ARM_DARWIN = replace(
    _ARM_IOS, head=r"@ -- Begin function (?P<name>\S+)\n[ \t]*\.globl[ \t]+_(?P=name)[\s\S]*?^_(?P=name):\n[ \t]*"
)
_AMDGPU = Syntax(
    r"\.type\s+(?P<symbol>_?(?P<name>[^,\n]+)),@function\n(?:\s*\.amdgpu_hsa_kernel (?P=symbol)\n)?"
    r'(?P=symbol):(?:[ \t]*;+[ \t]*@"?(?P=name)"?)?\n',
    r"^[ \t]*(?:\.Lfunc_end\d+:\n|\.section)",
)
_MIPS = Syntax(
    _header("#+") + r"(?:[^:]*?^\.?Ltmp[^:\n]*:)??[^:]*?(?:^[ \t]+\.(?:frame|f?mask|set).*\n)+",
    r"^(?:[ \t]+\.set.*\n)*[ \t]+\.end[\s\S]*?^(?:\$|\.L)func_end\d+:\n",
    "all but one",
)
_NVPTX = Syntax(
    r"^(?:\.(?:func|visible|weak|entry|noreturn|extern)\s+)+(?:\([^)]*\)\s*)?(?P<name>[^(\n]+)\([^)]*\)(?:\s*//.*)?\n",
    r"^[ \t]*// -- End function",
    label_end="(",
)
_POWERPC = Syntax(
    r"#[ \t]*-- Begin function (?P<name>[^.:\n]+)\n[\s\S]*?"
    r'^[_.]?(?P=name):(?:[ \t]*#+[ \t]*@"?(?P=name)"?)?\n(?:[^#\n]*\n)*',
    r"^(?:[ \t]*\.(?:long|quad|v?byte)[ \t].*\n)*(?:\.Lfunc_end\d+|L\.\.(?P<aix>[^:\n]+)):\n",
    "all but one",
    "powerpc",
)
SPIRV = Syntax("", "", label_end="")
INSTRUCTION_SELECTION = Syntax(
    r"Selected selection DAG: %bb\.0 '(?P<name>[^:\n]*):.*'\n",
    r"^Total amount of phi nodes to update: \d+",
    "all but one",
)

_BY_TRIPLE = {
    "x86 i386 i686": X86,
    "aarch64 arm64 arm64ec": _AARCH64,
    "aarch64-apple-darwin aarch64-apple-ios aarch64-apple-macosx": _AARCH64_APPLE,
    "arm64-apple-ios arm64-apple-macosx arm64_32 arm64e": _AARCH64_APPLE,
    "arm thumb": _ARM,
    "armv7-apple-ios thumbv7-apple-ios": _ARM_IOS,
    "thumbv7-apple-darwin": replace(_ARM_IOS, empty_lines_kept="all but one"),
    "thumbv7s-apple-darwin": Syntax(_mach_o("@"), r"^[ \t]*\.data_region\n", "all but one", "arm"),
    "thumb-macho thumbv5-macho": Syntax(
        _mach_o("@") + r"(?:[ \t]*\.cfi_startproc\n[ \t]*)?", r"^[ \t]*\.cfi_endproc\n", "all but one", "arm"
    ),
    "armv7-apple-darwin": _ARM_DARWIN,
    "amdgcn r600": _AMDGPU,
    "avr": _plain(";+"),
    "bpf": Syntax(_header("#+") + r"(?:[ \t]+\.cfi_startproc\n|\.seh_proc.*\n)?", _ANY_FUNC_END),
    "csky": _like_riscv(_BEGIN, quotes=False, family="csky"),
    "hexagon": _plain("//"),
    "lanai": Syntax(_header("!+") + _START_PROC, _ANY_FUNC_END),
    "loongarch32 loongarch64": _like_riscv(_BEGIN),
    "m68k": Syntax(_header(";") + _LOCAL, _ANY_FUNC_END),
    "mips": _MIPS,
    "msp430": replace(_plain(";+"), end=r"^(?:\$|\.L)func_end\d+:\n"),
    "nvptx": _NVPTX,
    "powerpc ppc32 ppc64": _POWERPC,
    "riscv32 riscv64": _like_riscv(""),
    "s390x": _plain("#+", _START_PROC),
    "sparc": Syntax(_header("!+"), _ANY_FUNC_END),
    "spirv32 spirv64": SPIRV,
    "ve": _like_riscv("", quotes=False),
    "wasm32 wasm64": Syntax(_header("#+"), r"^[ \t]*(?:\.Lfunc_end\d+:\n|end_function)"),
    "xtensa": replace(_plain("#"), head=r"^(?P<name>[^:\n]+): +# @(?P=name)\n"),
}


def _or_bare(syntax: Syntax, label: str, leader: str, run_up: str = "", ending: str = "") -> Syntax:
    head = rf'^{label}:[ \t]*(?:{leader}[ \t]*@"?(?P=name)"?{ending})?\n{run_up}'
    return replace(syntax, head=head, takes_bare_labels=True)


_MACH_O_LABEL = r"_(?P<name>[^:\n]+)"
_NEWER_BY_TRIPLE = {
    "arm64-apple-darwin": _AARCH64_APPLE,
    "aarch64 arm64 arm64ec": replace(
        _or_bare(_AARCH64, r"(?P<name>_*[A-Za-z][^:\n]*)", "//", _START_PROC, "(?: Function| Tail Call)?"),
        end=r"^[ \t]*(?:\.Lfunc_end\d+:|// -- End function)",
    ),
    "arm thumb": _or_bare(_ARM, r"(?P<name>[0-9A-Za-z_$]+)", "@+", _LOCAL + r"\s+\.fnstart\n"),
    **{
        triples: _or_bare(_BY_TRIPLE[triples], _MACH_O_LABEL, "@")
        for triples in ("armv7-apple-ios thumbv7-apple-ios", "thumbv7-apple-darwin", "thumbv7s-apple-darwin")
    },
    "thumb-macho thumbv5-macho thumbv7em-apple-none-macho": _or_bare(
        _BY_TRIPLE["thumb-macho thumbv5-macho"], _MACH_O_LABEL, "@", r"(?:[ \t]*\.cfi_startproc\n[ \t]*)?"
    ),
    "armv7-apple-darwin armv7k-apple-watchos thumbv7k-apple-watchos": replace(
        _ARM_IOS, head=r"\.globl[ \t]+_(?P<name>\S+)[ \t]+@ -- Begin function (?P=name)\n[\s\S]*?^_(?P=name):.*\n"
    ),
    "amdgcn r600 amdgpu": replace(_AMDGPU, head=_AMDGPU.head.replace("<symbol>", r"<symbol>(?:\.L)?")),
    "riscv32-apple-none-macho": Syntax(_header(";") + _START_PROC + r"(?=^;;?[ \t][^:]+:)", _AARCH64_APPLE.end),
    "spirv": SPIRV,
    "wasm32 wasm64": _or_bare(_BY_TRIPLE["wasm32 wasm64"], r"(?P<name>[^:\n]+)", "#+"),
}


def syntax_for(triple: str, *, newer: bool = False) -> Syntax | None:
    """By the table of LLVM 21's script, or of the `newer` one."""
    rows = [*_BY_TRIPLE.items(), *(_NEWER_BY_TRIPLE.items() if newer else ())]
    starts = {start: syntax for listed, syntax in rows for start in listed.split()}
    return starts.get(max((start for start in starts if triple.startswith(start)), key=len, default=""))
