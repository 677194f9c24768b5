"""Names the prefixes of a new target after those of its model, and says which of those hold for it as they are."""

import re
from collections.abc import Iterator
from functools import cached_property

from litcheck_harness.suite.script import RunLine
from litcheck_harness.targets.processors import canonical
from litcheck_update.retargeting.families import family_in, names_for_one
from litcheck_update.retargeting.models import Model
from litcheck_update.retargeting.wanted import AMDGCN, Axis, Wanted
from litcheck_update.testfile.run_lines import as_prefix

_FOR_ALL = ("CHECK", "ALL", "COMMON", "FUNC", "GCN", "AMDGCN")
_HABITS = {
    "": "SDAG DAGISEL DAG SD",
    "global-isel": "GISEL GI",
    "fast-isel": "FAST FASTISEL",
    "+real-true16": "TRUE16",
    "-real-true16": "FAKE16",
    "+wavefrontsize32": "W32 WAVE32",
    "+wavefrontsize64": "W64 WAVE64",
    "riscv32": "RV32",
    "riscv64": "RV64",
    "i386": "X86 I686 X32",
    "x86_64": "X64",
}
"""What tests call a selector, a feature or an architecture, the commonest first."""


def _words(trait: str) -> list[str]:
    plain = re.sub(r"\W", "", trait).upper()
    return [*_HABITS.get(trait, "").split(), *([f"NO{plain}" if trait.startswith("-") else plain] if plain else [])]


class PrefixNames:
    def __init__(self, wanted: Wanted, model: Model) -> None:
        self._wanted, self._model = wanted, model
        self._old, self._new = model.command.target, wanted.stated.target
        self._is_gpu = model.axis is Axis.PROCESSOR and wanted.architecture == AMDGCN

    def holds(self, prefix: str) -> bool:
        """Whether a reader would expect the new target to have this prefix of the model's."""
        if self._is_gpu and (family := family_in(prefix, self._old.cpu)):
            return family.has(self._new.cpu) and not self._contradicted.search(prefix)
        if self._mention(prefix):
            return False
        if self._model.axis is Axis.ARCHITECTURE and prefix.endswith("GCN"):
            return False
        if prefix in _FOR_ALL or self._old.architecture == self._model_stays_on or self._model.axis is Axis.SELECTOR:
            return True
        # SSE says nothing that we can read, so only a name that all the test's targets have is safe.
        others = [line for line in self._model.others if line.line.prefixes]
        return bool(others) and all(prefix in line.line.prefixes for line in others)

    def is_model(self, line: RunLine) -> bool:
        return any(own.line.line == line.line for own in self._model.lines)

    def renamed(self, name: str) -> str | None:
        """None unless it names the model."""
        return next(self.wishes(name)) if self._mention(name) else None

    def wishes(self, prefix: str) -> Iterator[str]:
        """For the new target's counterpart of a prefix."""
        span = self._mention(prefix)
        for label in self.labels:
            if span:
                short = "GI" if label == "GISEL" and prefix[slice(*span)] == "SD" else label
                yield prefix[: span[0]] + short + prefix[span[1] :]
            elif prefix in _FOR_ALL or not self.holds(prefix):
                yield label
            else:
                yield f"{label}-{prefix}" if self._is_gpu else f"{prefix}-{label}"
        yield f"{self.labels[-1]}-{prefix}"

    @cached_property
    def labels(self) -> list[str]:
        """What the new target may be called, the best first."""
        wanted, new, axis = self._wanted, self._new, self._model.axis
        declared = [as_prefix(wanted.name)] if wanted.name in wanted.declared else []
        if self._is_gpu:
            lines = [*self._model.lines, *self._model.others]
            usual = names_for_one(new.cpu, [line.command.target.cpu for line in lines if line.command.target.cpu])
            if self._model_goes_by_processor:
                usual = usual[-1:]
            return [*(declared if wanted.stated.is_a_processor else ()), *map(as_prefix, usual)]
        traits = {
            Axis.PROCESSOR: [new.cpu],
            Axis.ARCHITECTURE: [new.architecture],
            Axis.SELECTOR: [new.selector],
            Axis.FEATURES: sorted(new.features),
        }
        return declared or ["-".join(_words(trait)[0] for trait in traits.get(axis, ())) or as_prefix(wanted.name)]

    @property
    def _model_stays_on(self) -> str | None:
        """The architecture on which every name for a target is one that we can read."""
        return AMDGCN if self._model.axis in (Axis.PROCESSOR, Axis.FEATURES) else None

    @property
    def _model_goes_by_processor(self) -> bool:
        prefixes = {prefix for line in self._model.lines for prefix in line.line.prefixes}
        families = [family for prefix in prefixes if (family := family_in(prefix, self._old.cpu))]
        return bool(families) and all(family.is_one_processor for family in families)

    def _mention(self, prefix: str) -> tuple[int, int] | None:
        """Where the prefix names what the new target changes."""
        if self._is_gpu and (family := family_in(prefix, self._old.cpu)):
            return family.start, family.end
        found = self._outgoing.search(prefix) or self._contradicted.search(prefix)
        return found.span() if found else None

    @cached_property
    def _outgoing(self) -> re.Pattern[str]:
        old, wanted = self._old, self._wanted
        traits = {
            Axis.PROCESSOR: [old.cpu, canonical(old.cpu)] if old.cpu else [],
            Axis.ARCHITECTURE: [old.architecture, *old.system],
            Axis.SELECTOR: [old.selector],
            Axis.FEATURES: sorted(old.features) if old.architecture != AMDGCN else [],
        }
        words = [word for trait in traits.get(self._model.axis, ()) for word in _words(trait)]
        is_renamed = not self._is_gpu and self._model.axis is not Axis.SELECTOR
        return _any_of([*(map(as_prefix, wanted.names_of(self._model.command)[:1]) if is_renamed else ()), *words])

    @cached_property
    def _contradicted(self) -> re.Pattern[str]:
        """The names of features that the new target turns round."""
        opposites = (("-" if feature[0] == "+" else "+") + feature[1:] for feature in self._new.features)
        return _any_of([word for feature in opposites for word in _words(feature)])


def _any_of(words: list[str]) -> re.Pattern[str]:
    return re.compile(rf"(?<![A-Z])(?:{'|'.join(map(re.escape, words)) or '(?!)'})(?![0-9])", re.IGNORECASE)
