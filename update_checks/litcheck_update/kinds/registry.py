"""The kinds, and which of them an output or a NOTE line calls for."""

from importlib import import_module

from litcheck_harness.reading.note import Note
from litcheck_update.generators.task import Run
from litcheck_update.kinds.kind import Kind

# Each module has a `KIND`. In order of precedence: machine IR holds IR, and an analysis may be followed by it.
_MODULES = (
    "known_bits.kind",
    "mir.kind",
    "analysis.kind",
    "ir.kind",
    "clang.kind",
    "mlir.kind",
    "mca.kind",
    "mc.kind",
    "assembly.kind",
    "text",
)

KINDS: dict[str, Kind] = {kind.name: kind for kind in (import_module(f"..{m}", __name__).KIND for m in _MODULES)}
SCRIPTS = {kind.script.name: kind for kind in KINDS.values() if kind.script}
ALL_FLAGS = tuple({flag.name: flag for kind in KINDS.values() for flag in kind.flags}.values())


def kind_of(run: Run) -> Kind:
    claimed = next((kind for kind in KINDS.values() if kind.claims(run)), None)
    announced = claimed or next((kind for kind in KINDS.values() if kind.is_announced_by(run.output)), None)
    return announced or next(kind for kind in KINDS.values() if kind.recognises(run.output))


def kind_named_in(note: Note | None) -> Kind | None:
    """None also for a generator that litcheck does not replace."""
    return next((kind for kind in KINDS.values() if note and kind.wrote(note)), None)
