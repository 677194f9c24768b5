"""Features in REQUIRES, UNSUPPORTED and XFAIL that look like a typo for a known one.

A feature that the suite lacks is no typo in itself: it may be there on another machine.
"""

import re
from collections.abc import Collection, Iterator

from litcheck_harness.lint.rule import Rule
from litcheck_harness.lint.spelling import typo_for
from litcheck_harness.reports.diagnostic import Diagnostic
from litcheck_harness.suite.conditions import conditions_of
from litcheck_harness.suite.test import SuiteTest

_TARGETS = """aarch64 amdgpu arc arm avr bpf csky directx hexagon lanai loongarch m68k mips msp430 nvptx powerpc riscv
    sparc spirv systemz ve webassembly x86 xcore xtensa"""
_SYSTEMS = "aix cygwin darwin freebsd linux netbsd openbsd solaris windows zos"
_OTHERS = """abi_breaking_checks asan asserts backtrace can-execute clang console crash-recovery curl debug_frame
    default_triple dfsan diasdk examples expensive_checks have_tflite httplib hwasan ld64_plugin libcxx-used libxml2 lld
    lldb llvm-64-bits llvm-driver llvm-dylib long_tests lsan lzma msan native non-root-user nsan object-emission plugins
    ptxas python reverse_iteration rtsan shell static-libs staticanalyzer symlinks target-aarch64 target-arm
    target-byteorder-big-endian target-byteorder-little-endian target-x86 target-x86_64 thread_support true tsan tysan
    ubsan x86_64-apple x86_64-linux xar z3 zlib zstd"""
_WELL_KNOWN = frozenset(
    [
        *(f"{target}-registered-target" for target in _TARGETS.split()),
        *(f"system-{system}" for system in _SYSTEMS.split()),
        *_OTHERS.split(),
    ]
)
# LLVM names these features after its back ends, and people after the triple.
_BACK_ENDS = {
    **dict.fromkeys(["x86_64", "x86-64", "i386", "i686"], "x86"),
    **dict.fromkeys(["amdgcn", "r600"], "amdgpu"),
    **dict.fromkeys(["riscv32", "riscv64"], "riscv"),
    **dict.fromkeys(["ppc", "ppc64", "powerpc64"], "powerpc"),
    **dict.fromkeys(["wasm", "wasm32", "wasm64"], "webassembly"),
    "arm64": "aarch64",
    "thumb": "arm",
    "nvptx64": "nvptx",
    "mips64": "mips",
}
_NAME = re.compile(r"(?:[-+=.\w]|\{\{.+?\}\})+")


def misspelt_features(test: SuiteTest) -> Iterator[Diagnostic]:
    known = _WELL_KNOWN | test.features | test.suite.settings.probes.keys()
    for line, keyword, condition in conditions_of(test):
        if keyword != "XFAIL" and "*" in map(str.strip, condition.split(",")):
            message = f"lit cannot run this test: only XFAIL takes '*'; in {keyword}, write 'true'"
            yield Rule.UNREADABLE_TEST.at(line, message)
        for name in _NAME.findall(condition):
            if name in known or "{{" in name:
                continue
            if meant := _meant(name, known) or _in_full(name, test):
                message = f"'{name}' in {keyword} is no known feature; did you mean '{meant}'?"
                yield Rule.MISSPELT_FEATURE.at(line, message)


def _meant(name: str, known: Collection[str]) -> str | None:
    if same_words := [other for other in known if _words(other) == _words(name)]:
        return min(same_words)
    target = name.removesuffix("-registered-target")
    if target != name and target in _BACK_ENDS:
        return f"{_BACK_ENDS[target]}-registered-target"
    # Short names lie close together, as asan and msan do, and so do the names of triples.
    if len(name) <= 4 or "=" in name:
        return None
    meant = typo_for(name, known)
    return None if meant and meant.endswith("san") else meant


def _in_full(name: str, test: SuiteTest) -> str | None:
    """`windows` for `system-windows`, in a suite that is seen to use the long names alone."""
    for names, form in ((_SYSTEMS.split(), "system-{}"), ([*_TARGETS.split(), *_BACK_ENDS], "{}-registered-target")):
        if name in names and test.features.isdisjoint(names) and not test.features.isdisjoint(map(form.format, names)):
            return form.format(_BACK_ENDS.get(name, name))
    return "asserts" if name == "assertions" else None


def _words(name: str) -> list[str]:
    return sorted(re.split(r"[-_]", name.lower()))
