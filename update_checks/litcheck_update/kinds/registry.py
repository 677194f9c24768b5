"""The kinds, and which of them an output or a NOTE line calls for."""

from importlib import import_module

from litcheck_harness.problem import Problem
from litcheck_harness.reading.note import Note
from litcheck_harness.suite.settings import Settings
from litcheck_update.generators.task import Run
from litcheck_update.kinds.declared.kind import DeclaredKind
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


def kinds_of(settings: Settings) -> dict[str, Kind]:
    """By name: the built-in kinds, and the formats that a suite declares."""
    declared = {name: DeclaredKind(name, text_format) for name, text_format in settings.formats.items()}
    return {**declared, **KINDS}


def kind_named_in(note: Note | None, settings: Settings) -> Kind | None:
    """None also for a generator that litcheck does not replace."""
    return next((kind for kind in kinds_of(settings).values() if note and kind.wrote(note)), None)


def kind_for_suffix(path: str, settings: Settings) -> Kind | None:
    """The longest suffix that the suite lists decides."""
    suffixes = [suffix for suffix in settings.kinds if path.endswith(suffix)]
    return kinds_of(settings).get(settings.kinds[max(suffixes, key=len)]) if suffixes else None


def languages_of(path: str, settings: Settings) -> list[Kind]:
    """Those in which a test and its output may be. A format that is for other suffixes is not among them."""
    own = kind_for_suffix(path, settings)
    others = [kind for name, kind in kinds_of(settings).items() if name not in (*KINDS, *settings.kinds.values())]
    return [*([own] if isinstance(own, DeclaredKind) else []), *KINDS.values(), *others]


def fault_in(settings: Settings) -> Problem | None:
    """What the reader of `litcheck.yaml` cannot know, since it lies below the kinds."""
    for name in settings.formats:
        if name in KINDS:
            message = f"'{name}' is a built-in kind; give the format another name"
            return Problem(message, settings.path, settings.lines["formats"])
    known = kinds_of(settings)
    for name in settings.kinds.values():
        if name not in known:
            message = f"'{name}' is no kind and no format; there are {', '.join(sorted(known))}"
            return Problem(message, settings.path, settings.lines["kinds"])
    return None
