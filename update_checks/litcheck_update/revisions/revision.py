"""The values that the steps of an update hand on: what is asked, and how far the text has come."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from litcheck_harness.problem import Problem
from litcheck_harness.reading.note import find_note
from litcheck_harness.targets.declared import Declared
from litcheck_update.generators.task import Task
from litcheck_update.kinds.kind import Kind
from litcheck_update.kinds.registry import ALL_FLAGS
from litcheck_update.recordings.bench import Bench, BenchTools, Checked
from litcheck_update.recordings.state import Place, State
from litcheck_update.revisions import roles
from litcheck_update.testfile.flags import BadFlags
from litcheck_update.testfile.options import Settings
from litcheck_update.testfile.source import Source


@dataclass(frozen=True)
class Revision:
    state: State
    notices: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()
    """Hand-written checks that were given up by force."""
    wrote_checks: bool = False
    newcomers: frozenset[str] = frozenset()
    """Functions that had no checks before."""
    caught_up: frozenset[Place] = frozenset()
    """Commands of another kind that have been given the newcomers."""
    overruled: Mapping[Place, bool] = field(default_factory=dict)
    """Commands that turned out to need generated checks, or to be better without."""
    at_rest: bool = False

    def saying(self, notices: Iterable[str] = (), warnings: Iterable[str] = ()) -> "Revision":
        return replace(self, notices=(*self.notices, *notices), warnings=(*self.warnings, *warnings))

    def overruling(self, places: Iterable[Place], *, generated: bool) -> "Revision":
        return replace(self, overruled={**self.overruled, **dict.fromkeys(places, generated)})


@dataclass(frozen=True)
class Job:
    bench: Bench
    kind: Kind
    given: Settings
    fill_gaps: bool = False
    force: bool = False
    """Whether a hand-written check may be dropped."""
    beside: frozenset[Place] | None = None
    """Set where these commands' checks are of another kind than the test's NOTE line names."""

    @property
    def declared(self) -> Declared:
        return self.bench.test.suite.settings.targets

    def task(self, revision: Revision) -> Task | Problem:
        state = revision.state
        try:
            source = self.kind.read(self.bench.saved.path, state.lines, self.given)
        except BadFlags as error:
            return self.refusal(str(error), error.line)
        if self.beside is not None:
            note = find_note(state.lines)
            source = replace(source, heading=state.lines[: note.line if note else 0])
        runs = [checked.run for checked in self._generated(revision, source)]
        others = [checked.run for checked in state.seen.checked if checked.run not in runs]
        tools = BenchTools(self.bench, state.lines, state.seen)
        return Task(self.kind, source, runs, others, state.seen.local_paths, tools, self.fill_gaps)

    def has_generated(self, state: State) -> bool:
        """Whether any check of this text may be the generator's."""
        if self.beside is not None:
            return find_note(self.bench.saved.lines) is not None
        note = find_note(state.lines)
        return note is not None and self.kind.wrote(note)

    def unheeded_flags(self, state: State, source: Source) -> Iterator[str]:
        names = {flag.setting: flag.name for flag in reversed(ALL_FLAGS)}
        noted = self.kind.noted(find_note(state.lines))
        for setting, value in self.given.items():
            if all(flag.setting != setting for flag in self.kind.flags):
                yield f"{names[setting]} does not apply to {self.kind.name} checks"
            elif setting != "filters" and noted.get(setting, value) != value:
                yield f"the NOTE line overrules {names[setting]}; change it there"
        heeded = {flag.setting for flag in self.kind.flags if flag.works_further_down}
        for number, settings in source.later.items():
            for setting in sorted(settings.keys() - heeded):
                yield f"{names[setting]} at line {number} has no effect; it works only in the NOTE line"

    def refusal(self, message: str, line: int | None = None) -> Problem:
        return Problem(message, self.bench.saved.path, line)

    def _generated(self, revision: Revision, source: Source) -> list[Checked]:
        commands = revision.state.commands
        if self.beside is not None:
            return [checked for place, checked in commands.items() if place in self.beside]
        usual = roles.generated_for(self.kind, source.options, revision.state.seen.checked)
        return [checked for place, checked in commands.items() if revision.overruled.get(place, checked in usual)]
