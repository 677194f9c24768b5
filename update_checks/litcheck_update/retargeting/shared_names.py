"""What to call a prefix that some RUN lines share, by the habits of LLVM's tests."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from litcheck_harness.targets.target import Target
from litcheck_update.retargeting.families import family_in, names_for_several
from litcheck_update.retargeting.wanted import AMDGCN

_LONGEST_NAME = 32


class Sharer(NamedTuple):
    name: str
    """The narrowest of its prefixes."""
    prefixes: Sequence[str]
    target: Target

    @property
    def words(self) -> list[str]:
        """What its prefixes say beside its processor: SDAG, TRUE16."""
        rests = []
        for prefix in (self.name, *self.prefixes):
            family = family_in(prefix, self.target.cpu) if self.target.architecture == AMDGCN else None
            rests.append(f"{prefix[: family.start]}-{prefix[family.end :]}" if family else prefix)
        words = (word for rest in rests for word in re.split("[-_]", rest))
        return [word for word in dict.fromkeys(words) if word not in ("", "CHECK", "GCN", "ALL")]


def shared_names(group: Sequence[Sharer], others: Sequence[Sharer]) -> Iterator[str]:
    """The best first. Each is true of the group and, but for the last, of none of the others."""
    are_gpus = all(line.target.architecture == AMDGCN for line in group)
    lead = "CHECK-" if all(line.name.startswith("CHECK-") for line in (*group, *others)) else ""
    if are_gpus and not lead and all(line.target.architecture != AMDGCN for line in others):
        yield "GCN"
    if not others:
        yield from ("CHECK", "COMMON", "ALL")
    common = [word for word in group[0].words if all(word in line.words for line in group)]
    telling = [word for word in common if any(word not in line.words for line in others)]
    rivals = [line for line in others if all(word in line.words for word in telling)]
    if are_gpus:
        yield from (lead + name for name in _gpu_names(group, others, telling, rivals))
    if telling and not rivals:
        yield lead + "-".join(telling)
    yield from _joined([line.name for line in group], [line.name for line in others])


def _gpu_names(
    group: Sequence[Sharer], others: Sequence[Sharer], telling: Sequence[str], rivals: Sequence[Sharer]
) -> Iterator[str]:
    """GFX89 and GFX10PLUS; GFX11-SDAG where the processors do not tell them from the others, and SDAG where it does."""
    cpus = {line.target.cpu for line in group}
    islands = all(re.match(r"[SCV]I(?![A-Z])", line.name) for line in group)

    def families(outside: Sequence[Sharer]) -> Iterator[str]:
        gpus = [line.target.cpu for line in outside if line.target.architecture == AMDGCN]
        return names_for_several(cpus, gpus, islands=islands)

    yield from families(others)
    if telling and (rivals or len(cpus) == 1):
        yield from ("-".join([family, *telling]) for family in families(rivals))


def _joined(names: Sequence[str], others: Collection[str]) -> Iterator[str]:
    """SSE2 and SSE41 give SSE; RV32 and RV64 give RV32_64 beside RV64B; SSE and AVX give SSE_AVX."""
    first, *rest = dict.fromkeys(names)
    stem = re.sub(r"\d+\Z", "", os.path.commonprefix(list(names)))  # noqa: RUF071
    if len(stem) < 2 or not all(name[len(stem) : len(stem) + 1].isdigit() for name in names):
        stem = re.sub(r"[^-_]*\Z", "", stem)
    if len(bare := stem.rstrip("-_")) > 2 and not any(other.startswith(bare) for other in others):
        yield bare
    joined = "_".join([first, *(name[len(stem) :] for name in rest)])
    yield joined if rest and len(joined) <= _LONGEST_NAME else f"{bare or first}-SHARED"
