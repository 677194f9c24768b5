"""What one command is asked to compile for, read from its flags as LLVM reads them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from litcheck_harness.system.current import host
from litcheck_harness.targets.processors import canonical, canonical_architecture, generation, processor_in

TRIPLE_FLAGS = ("mtriple", "triple")
CPU_FLAGS = ("mcpu", "target-cpu", "offload-arch", "cuda-gpu-arch")
FEATURE_FLAGS = ("mattr", "target-feature")
SELECTORS = ("global-isel", "fast-isel")
_ABI_FLAGS = ("target-abi", "mabi")
_WITH_VALUE = frozenset([*TRIPLE_FLAGS, *CPU_FLAGS, *FEATURE_FLAGS, *_ABI_FLAGS, "march", "arch", "target"])
_DRIVERS_SELECTORS = {"fglobal-isel": "1", "fno-global-isel": "0"}
_OFF = ("0", "false", "False", "FALSE")
_SAYS_NOTHING = frozenset(["", "unknown", "none", "pc", "amd"])
"""Parts of a triple that tests write or leave out as they please."""
_DRIVER = re.compile(r"[cf]lang(?!-(?:offload|linker|nvlink))")


@dataclass(frozen=True)
class Target:
    triple: str = ""
    cpu: str = ""
    """As the command spells it, unless only the triple names it."""
    features: frozenset[str] = frozenset()
    """Each with its sign. What the processor has by default is not among them."""
    selector: str = ""
    """One of SELECTORS, or nothing for the default instruction selector."""
    abi: str = ""

    def __bool__(self) -> bool:
        return bool(self.triple or self.cpu or self.features or self.selector or self.abi)

    @property
    def architecture(self) -> str:
        return canonical_architecture(self.triple.partition("-")[0])

    @property
    def processor(self) -> str:
        """The architecture stands for its default processor."""
        return self.cpu or self.architecture

    @property
    def system(self) -> frozenset[str]:
        """The parts of the triple that say more than the architecture."""
        return frozenset(self.triple.split("-")[1:]) - _SAYS_NOTHING

    @property
    def traits(self) -> frozenset[str]:
        """The words that are true of it."""
        family = generation(self.cpu)
        processor = [self.cpu, canonical(self.cpu), f"gfx{family}" if family else ""]
        words = [self.triple, self.architecture, *self.system, *processor, *self.features, self.selector, self.abi]
        return frozenset(word.lower() for word in words if word)

    def has(self, wanted: "Target") -> bool:
        """Whether all that the other states is true of this one."""
        return (
            wanted.architecture in ("", self.architecture)
            and wanted.system <= self.system
            and canonical(wanted.cpu) in ("", canonical(self.cpu))
            and wanted.features <= self.features
            and wanted.selector in ("", self.selector)
            and wanted.abi in ("", self.abi)
        )


def read_target(words: Sequence[str], triple: str = "") -> Target:
    """The last of each flag wins. The triple is that of the command's input, which a flag overrides."""
    is_driver = any(_DRIVER.search(host.program_name(word)) for word in words[:3] if not word.startswith("-"))
    target, architecture, driver_cpu = Target(triple), "", ""
    features: dict[str, str] = {}
    selectors: dict[str, bool] = {}
    for name, value in options(words):
        if name in TRIPLE_FLAGS or (name == "target" and is_driver):
            target = replace(target, triple=value)
        elif name in CPU_FLAGS:
            cpu, *settings = value.split(":")  # clang's gfx90a:xnack+
            target = replace(target, cpu="" if cpu in ("generic", "generic-hsa") else cpu)
            features.update((setting[:-1], setting[-1:]) for setting in settings)
        elif name in FEATURE_FLAGS:
            features.update(_features(value))
        elif name in _ABI_FLAGS:
            target = replace(target, abi=value)
        elif name == "march" and is_driver:
            driver_cpu = value
        elif name in ("march", "arch"):
            architecture = value
        elif name in SELECTORS:
            selectors[name] = value not in _OFF
    if architecture:
        target = replace(target, triple="-".join([architecture.replace("-", "_"), *target.triple.split("-")[1:]]))
    return replace(
        target,
        cpu=target.cpu or driver_cpu or processor_in(target.triple),
        features=frozenset(sign + name for name, sign in features.items()),
        selector=next((name for name in SELECTORS if selectors.get(name)), ""),
    )


def options(words: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each flag without its dashes, and its value. Only of a target's flags is it known that one follows a blank."""
    rest = (word for word in words if word not in ("-Xclang", "-mllvm"))
    for word in rest:
        if word.startswith("-"):
            name, equals, value = word.lstrip("-").partition("=")
            if name in _DRIVERS_SELECTORS:
                yield "global-isel", _DRIVERS_SELECTORS[name]
            else:
                yield name, next(rest, "") if name in _WITH_VALUE and not equals else value


def _features(listed: str) -> Iterator[tuple[str, str]]:
    for feature in filter(None, listed.lower().split(",")):
        yield (feature[1:], feature[0]) if feature[0] in "+-" else (feature, "+")
