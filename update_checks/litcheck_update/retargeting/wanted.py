"""The target that --add-target names, and the one axis along which it differs from the lines that a test has."""

import re
import shlex
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from litcheck_harness.targets.declared import Compilation, Declared, TargetDeclaration, declaration
from litcheck_harness.targets.processors import canonical, generation
from litcheck_harness.targets.target import SELECTORS

AMDGCN = "amdgcn"
_PROCESSOR = re.compile(r"[a-z][a-z0-9_.-]*")


class Axis(Enum):
    PROCESSOR = auto()
    ARCHITECTURE = auto()
    SELECTOR = auto()
    FEATURES = auto()
    OTHER_FLAGS = auto()


@dataclass(frozen=True)
class Wanted:
    name: str
    flags: Sequence[str]
    stated: TargetDeclaration
    declared: Declared

    @property
    def architecture(self) -> str:
        target = self.stated.target
        return target.architecture or (AMDGCN if generation(target.cpu) else "")

    def axis(self, commands: Sequence[Compilation]) -> Axis:
        target = self.stated.target
        if target.cpu:
            return Axis.PROCESSOR
        if target.triple and all(command.target.architecture != target.architecture for command in commands):
            return Axis.ARCHITECTURE
        if target.selector or self.stated.off:
            return Axis.SELECTOR
        return Axis.FEATURES if target.features else Axis.OTHER_FLAGS if self.stated.others else Axis.ARCHITECTURE

    def place(self, command: Compilation, axis: Axis) -> Hashable:
        """Where a command is on the axis."""
        target = command.target
        places: dict[Axis, Hashable] = {
            Axis.PROCESSOR: (target.architecture, canonical(target.cpu)),
            Axis.ARCHITECTURE: (target.architecture, target.system),
            Axis.SELECTOR: target.selector,
            Axis.FEATURES: target.features,
        }
        return places[axis] if axis in places else tuple(self.names_of(command))

    def names_of(self, command: Compilation) -> list[str]:
        """The declared targets that a command is for, the narrowest first."""
        fitting = [name for name, flags in self.declared.items() if declaration(flags).fits(command)]
        return sorted(fitting, key=lambda name: -len(self.declared[name]))


def read_wanted(name: str, declared: Declared) -> Wanted | str:
    """A complaint, if the name is no declared target and not made of a processor, features, a selector and flags."""
    flags = declared.get(name) or [_as_flag(word) for word in name.split()]
    if not flags or not all(flags):
        return (
            f"unknown target {name}; `targets:` in litcheck.yaml has {', '.join(declared) or 'none'}. "
            "A processor (gfx1200), a feature (+xnack), global-isel or flags will also do"
        )
    return Wanted(name, flags, declaration(flags), declared)


def _as_flag(word: str) -> str:
    if word.startswith("-"):
        return word if shlex.quote(word) == word else ""
    if word in SELECTORS:
        return f"-{word}"
    if word.startswith("+") and _PROCESSOR.fullmatch(word[1:]):
        return f"-mattr={word}"
    return f"-mcpu={word}" if _PROCESSOR.fullmatch(word) else ""
