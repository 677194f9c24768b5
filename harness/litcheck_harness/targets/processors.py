"""The names under which LLVM knows one processor, or one architecture."""

import re

_AMDGPU_NUMBERS = {
    "gfx600": "tahiti",
    "gfx601": "pitcairn verde",
    "gfx602": "hainan oland",
    "gfx700": "kaveri",
    "gfx701": "hawaii",
    "gfx703": "kabini mullins",
    "gfx704": "bonaire",
    "gfx801": "carrizo",
    "gfx802": "iceland tonga",
    "gfx803": "fiji polaris10 polaris11",
    "gfx805": "tongapro",
    "gfx810": "stoney",
}
_X86_NAMES = {
    "bonnell": "atom",
    "silvermont": "slm",
    "nehalem": "corei7",
    "sandybridge": "corei7-avx",
    "ivybridge": "core-avx-i",
    "haswell": "core-avx2",
    "skylake-avx512": "skx",
    "amdfam10": "barcelona",
}
_ARCHITECTURES = {
    "x86_64": "x86-64 amd64",
    "i386": "x86 i486 i586 i686",
    "aarch64": "arm64",
    "aarch64_32": "arm64_32",
    "powerpc": "ppc ppc32",
    "powerpc64": "ppc64",
    "powerpc64le": "ppc64le",
    "s390x": "systemz",
    "sparcv9": "sparc64",
}
_AMDGPU = re.compile(r"gfx(?:(?P<major>\d{1,2})\d[0-9a-f]|(?P<family>\d{1,2})(?:-\d)?-generic)")
_AMDGPU_ARCHITECTURE = re.compile(r"amdgpu(?:(?P<major>\d{1,2})(?:\.(?P<rest>\d[0-9a-f]?))?)?")


def _by_alias(table: dict[str, str]) -> dict[str, str]:
    return {alias: name for name, aliases in table.items() for alias in aliases.split()}


_CANONICAL = _by_alias(_AMDGPU_NUMBERS | _X86_NAMES)
_CANONICAL_ARCHITECTURE = _by_alias(_ARCHITECTURES)


def canonical(processor: str) -> str:
    """`fiji` and `polaris10` are both `gfx803`."""
    return _CANONICAL.get(processor, processor)


def canonical_architecture(name: str) -> str:
    if _AMDGPU_ARCHITECTURE.fullmatch(name):
        return "amdgcn"
    return _CANONICAL_ARCHITECTURE.get(name, name)


def processor_in(triple: str) -> str:
    """Newer LLVM names an AMD GPU there: `amdgpu9.00` is gfx900, and `amdgpu10.3` gfx10-3-generic. Else empty."""
    found = _AMDGPU_ARCHITECTURE.fullmatch(triple.partition("-")[0])
    if not found or not found["major"]:
        return ""
    major, rest = found["major"], found["rest"]
    if not rest:
        return f"gfx{major}-generic"
    return f"gfx{major}{rest}" if len(rest) == 2 else f"gfx{major}-{rest}-generic"


def with_processor(triple: str, processor: str) -> str:
    """A triple that names an AMD GPU, for another. Any other triple, or processor, leaves it as it is."""
    major = generation(processor)
    if major is None or not processor_in(triple):
        return triple
    rest = canonical(processor).removeprefix(f"gfx{major}").removesuffix("-generic").lstrip("-")
    _, dash, system = triple.partition("-")
    architecture = f"amdgpu{major}.{rest}" if rest else f"amdgpu{major}"
    return architecture + dash + system


def generation(processor: str) -> int | None:
    """Of an AMD GPU: 8 for `fiji`, 9 for `gfx90a`, 12 for `gfx1200`. None for any other processor."""
    found = _AMDGPU.fullmatch(canonical(processor))
    return int(found["major"] or found["family"]) if found else None
