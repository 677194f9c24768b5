"""The known bits of each virtual register, as `llc -passes=print<gisel-value-tracking>` prints them."""

from collections.abc import Collection, Iterable

from litcheck_harness.reading.language import Extent
from litcheck_update.generators.preset import Preset
from litcheck_update.kinds.kind import Kind
from litcheck_update.kinds.known_bits.functions import extents
from litcheck_update.kinds.known_bits.generator import KnownBitsGenerator
from litcheck_update.kinds.llvm.flags import COMMON_FLAGS
from litcheck_update.kinds.script import UpstreamScript
from litcheck_update.testfile.flags import FUNCTION


class KnownBitsKind(Kind):
    name = "known-bits"
    script = UpstreamScript("update_givaluetracking_test_checks.py", "llc", ("--llc-binary",), takes_pipelines=False)
    generator = script.generator
    generator_type = KnownBitsGenerator
    presets = (Preset.UPSTREAM, Preset.SAFE)
    flags = (FUNCTION, *COMMON_FLAGS)
    tests_are_llvm = True
    ignored_leaders = ()
    """A comment at the wrong indent ends a body."""
    has_trailer = False
    heeds_later_flags = False

    def recognises(self, output: str) -> bool:
        return "name: @" in output and any(extent.body_start < extent.body_end for extent in extents(output))

    def find_functions(self, text: str, defined: Collection[str]) -> Iterable[Extent]:
        return extents(text) if self.recognises(text) else ()


KIND = KnownBitsKind()
