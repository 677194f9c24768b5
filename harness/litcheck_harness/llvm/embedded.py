"""The way in to the embedded LLVM. Importing this module loads nothing."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from litcheck_harness.llvm.identity import CANNOT_HONOUR, LLVM_VERSION, LLVMLITE_VERSION, REGISTERED_TARGETS
from litcheck_harness.system.current import host

__all__ = ["CANNOT_HONOUR", "LLVM_VERSION", "REGISTERED_TARGETS", "EmbeddedLlvm", "Unavailable", "load", "why_missing"]


@dataclass(frozen=True)
class Unavailable:
    reason: str


class EmbeddedLlvm(Protocol):
    def main(self, name: str, arguments: Sequence[str], note_refusal: Callable[[str], object]) -> int:
        """Runs `opt`, `llc`, `llvm-as` or `llvm-dis` on descriptors 0, 1 and 2, and gives its exit status.

        LLVM's options are global and a fatal error ends the process, so a process may call this only once.
        The reason for CANNOT_HONOUR also goes to `note_refusal`, since a RUN line may send stderr anywhere.
        """


def load() -> EmbeddedLlvm | Unavailable:
    """Does all that can be done before the command is known, for the benefit of every child forked afterwards."""
    if unavailable := why_missing():
        return unavailable
    from litcheck_harness.llvm.drivers.driver import Driver
    from litcheck_harness.llvm.native.library import Library, WrongLibrary

    try:
        return Driver(Library.open(LLVMLITE_VERSION))
    except (WrongLibrary, OSError) as error:
        return _because(error)


def why_missing() -> Unavailable | None:
    """As far as that can be told without loading it."""
    if not host.has_fast_paths:
        return _because("it needs Linux and `fork`")
    from litcheck_harness.llvm.native.library import Library, WrongLibrary, offsets_in

    try:
        offsets_in(Library.find(LLVMLITE_VERSION))
    except (WrongLibrary, OSError) as error:
        return _because(error)
    return None


def _because(cause: object) -> Unavailable:
    return Unavailable(f"the embedded LLVM is not available: {cause}; name an installed LLVM with --llvm=DIR")
