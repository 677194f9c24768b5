"""Targets that are given by their flags, as those of `litcheck.yaml` are."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from litcheck_harness.targets.target import CPU_FLAGS, FEATURE_FLAGS, SELECTORS, TRIPLE_FLAGS, Target, read_target

Declared = Mapping[str, Sequence[str]]
"""The flags of each name."""

_READ = frozenset([*TRIPLE_FLAGS, *CPU_FLAGS, *FEATURE_FLAGS, *SELECTORS, "march"])
_TRUTH = {"true": "1", "false": "0"}


class Compilation(NamedTuple):
    """One command of a RUN line."""

    target: Target
    words: Sequence[str]


class TargetDeclaration(NamedTuple):
    target: Target
    off: frozenset[str]
    """Instruction selectors that it switches off."""
    others: frozenset[tuple[str, str]]
    """The flags that LLVM does not count as part of a target: those of the user's own tool, for instance."""

    def fits(self, command: Compilation) -> bool:
        if not command.target.has(self.target) or command.target.selector in self.off:
            return False
        return not self.others or self.others <= _all_readings(command.words)

    def is_wider_than(self, other: "TargetDeclaration") -> bool:
        return self != other and other.target.has(self.target) and self.others <= other.others and self.off <= other.off

    @property
    def is_a_processor(self) -> bool:
        """Whether it names one, and says nothing more."""
        return bool(self.target.cpu) and not (self.target.features or self.target.selector or self.off or self.others)


def declaration(flags: Sequence[str]) -> TargetDeclaration:
    settings, target = _settings(flags), read_target(flags)
    off = frozenset(name for name in SELECTORS if settings.get(name) == "0")
    others = {name: value for name, value in settings.items() if name not in _READ or not target}
    return TargetDeclaration(target, off, frozenset((name, value) for name, value in others.items() if name not in off))


def _settings(words: Sequence[str]) -> dict[str, str]:
    """The last value of each flag, which is 1 for a switch. A word that follows a flag is taken for its value."""
    settings = {}
    waiting = ""
    for word in words:
        name, equals, value = word.lstrip("-").partition("=")
        if waiting and not word.startswith("-"):
            name, equals, value = waiting, "=", word
        settings[name] = _TRUTH.get(value, value) if equals else "1"
        waiting = name if word.startswith("-") and not equals else ""
    return settings


def _all_readings(words: Sequence[str]) -> set[tuple[str, str]]:
    """The word after a flag may as well be a file, and the flag a switch."""
    apart: dict[str, str] = {}
    for word in words:
        apart |= _settings([word])
    return {*_settings(words).items(), *apart.items()}
