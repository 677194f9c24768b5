"""The known bits of each virtual register, as `llc -passes=print<gisel-value-tracking>` prints them."""

from collections.abc import Collection, Iterable, Sequence

from litcheck_harness.reading.language import Extent
from litcheck_update.kinds.known_bits.functions import extents
from litcheck_update.kinds.known_bits.generator import (
    KnownBitsGenerator,
    ShimKnownBitsGenerator,
    UpstreamKnownBitsGenerator,
)
from litcheck_update.kinds.llvm.base import LlvmKind
from litcheck_update.kinds.llvm.flags import COMMON_FLAGS
from litcheck_update.kinds.llvm.names import defined_name
from litcheck_update.testfile.flags import FUNCTION, Flag


class KnownBits(LlvmKind):
    name = "known-bits"
    generator = "utils/update_givaluetracking_test_checks.py"
    tool = "llc"
    takes_pipelines = False
    flags = (FUNCTION, *COMMON_FLAGS)
    writers = (UpstreamKnownBitsGenerator, KnownBitsGenerator)
    shim_writer = ShimKnownBitsGenerator
    ignored_leaders: Sequence[str] = ()
    """A comment at the wrong indent ends a body."""
    has_trailer = False
    heeds_later_flags = False

    def recognises(self, output: str) -> bool:
        return "name: @" in output and any(extent.body_start < extent.body_end for extent in extents(output))

    def find_functions(self, text: str, defined: Collection[str]) -> Iterable[Extent]:
        return extents(text) if self.recognises(text) else ()

    def defined_in(self, lines: Sequence[str]) -> Collection[str]:
        return set(filter(None, map(defined_name, lines)))

    def shim_flags(self) -> Sequence[Flag]:
        return COMMON_FLAGS


KIND = KnownBits()
