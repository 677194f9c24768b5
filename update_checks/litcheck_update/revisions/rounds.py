"""Finds the sound text that is nearest to what LLVM's script would write.

Drafts are tried with rising care. The first that loses no check and passes every RUN line wins.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from litcheck_harness.problem import Problem
from litcheck_harness.reading import note
from litcheck_update.kinds.kind import Kind, ScriptKind
from litcheck_update.kinds.registry import ALL_FLAGS, kind_of
from litcheck_update.recordings.bench import Bench, BenchTools, Checked
from litcheck_update.recordings.state import Place, State, observe
from litcheck_update.revisions import roles
from litcheck_update.revisions.own_prefixes import give_own_prefixes
from litcheck_update.revisions.trial import Trial, explain, try_draft
from litcheck_update.testfile.flags import BadFlags
from litcheck_update.testfile.options import Settings
from litcheck_update.testfile.source import Source
from litcheck_update.writers.draft import Draft, draft_in_own_style, gap_warning, listed
from litcheck_update.writers.task import CannotWrite, Task

MOST_ROUNDS = 12


class _Step(NamedTuple):
    state: State
    at_rest: bool = False


@dataclass
class Settler:
    """Good for one test."""

    bench: Bench
    kind: Kind
    given: Settings
    fill_gaps: bool
    only: frozenset[Place] | None = None
    """Set where these commands' checks are of another kind than the test's NOTE line names."""
    notices: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    """Checks that no generator writes, and that are gone."""
    wrote_checks: bool = False
    _newcomers: set[str] = field(default_factory=set)
    _caught_up: set[Place] = field(default_factory=set)
    _overruled: dict[Place, bool] = field(default_factory=dict)
    """Commands that turned out to need generated checks, or to be better without."""

    def settle(self, state: State) -> State | Problem:
        """A repair can change what the next draft finds, so after one the text is drafted again until it rests."""
        for _ in range(MOST_ROUNDS):
            step = self._round(state)
            if isinstance(step, Problem):
                return step
            state = step.state
            if step.at_rest:
                return state
        return self._refuse("the checks do not come to rest; the output may differ from run to run, or quote the test")

    def task(self, state: State) -> Task | Problem:
        try:
            source = self.kind.read(self.bench.saved.path, state.lines, self.given)
        except BadFlags as error:
            return self._refuse(str(error), error.line)
        if self.only is not None:
            old_note = note.find_note(state.lines)
            source = replace(source, heading=state.lines[: old_note.line if old_note else 0])
        runs = [checked.run for checked in self._generated(state, source)]
        others = [checked.run for checked in state.seen.checked if checked.run not in runs]
        tools = BenchTools(self.bench, state.lines, state.seen)
        return Task(self.kind, source, runs, others, state.seen.local_paths, tools, self.fill_gaps)

    def _round(self, state: State) -> _Step | Problem:
        task = self.task(state)
        if isinstance(task, Problem):
            return task
        for checked in state.seen.checked:
            if checked.run in task.runs and (warning := checked.unknown_processor):
                return self._refuse(f"{warning}, so the checks would be for another target", checked.run.line)
        complaints: list[Problem] = []
        for writer in self.kind.writers:
            try:
                step = self._attempt(state, draft_in_own_style(writer, task))
            except CannotWrite as error:
                step = self._refuse(str(error))
            if isinstance(step, _Step):
                return step
            complaints.append(step)
        # The first draft's complaint may be about a fault that the second has mended, and the last is of a stopgap.
        return complaints[min(1, len(complaints) - 1)]

    def _attempt(self, state: State, draft: Draft) -> _Step | Problem:
        task, repairs = draft.task, not draft.writer.follows_upstream
        undecided = [checked for place, checked in state.commands.items() if place not in self._overruled]
        if self.only is None and (spared := roles.better_left_alone(draft, self.kind, undecided, state.lines)):
            self._overruled |= dict.fromkeys(map(state.place, spared), False)
            return _Step(state)
        if repairs and draft.stranded():
            return self._split(state, draft)
        for run, names in draft.losses.items():
            return self._refuse(f"this RUN line would no longer check {listed(names)}", run.line)
        trial = try_draft(self.bench, self.kind, state, draft, whole_test=self.only is None)
        if isinstance(trial, Problem):
            return trial
        if trial.failures:
            step = self._mend(state, draft, trial)
            return step or explain(trial.failures[0], trial.state, self.bench.saved, task.source.options.function)
        self._adopt(state, draft)
        if (repairs or task.source.is_new) and draft.lines != state.lines:
            return _Step(trial.state)
        if step := self._keep_up_beside(trial.state, draft):
            return step
        if self.only is None:
            self.warnings += _unheeded(self.kind, self.given, state, task.source)
        self.warnings += [*draft.warnings(), *state.seen.warnings]
        self.warnings += [f"this check of another function fails: {check}" for check in trial.excused]
        return _Step(trial.state, at_rest=True)

    def _generated(self, state: State, source: Source) -> list[Checked]:
        if self.only is not None:
            return [checked for place, checked in state.commands.items() if place in self.only]
        usual = roles.generated_for(self.kind, source.options, state.seen.checked)
        return [checked for place, checked in state.commands.items() if self._overruled.get(place, checked in usual)]

    def _adopt(self, state: State, draft: Draft) -> None:
        self.wrote_checks |= any(draft.writer.written.values()) or not draft.writer.options.enabled
        if draft.lines != state.lines:
            self.removed += draft.hand_written_removed()
            self._newcomers |= (
                set[str]().union(*draft.writer.written.values()).difference(*draft.writer.coverage_before.values())
            )
            self.warnings += draft.removals()
            if not draft.writer.follows_upstream and isinstance(self.kind, ScriptKind):
                self.notices.append("the checks differ from those of LLVM's script, which would fail or miss something")

    def _split(self, state: State, draft: Draft) -> _Step | Problem:
        stranded, targets = draft.stranded(), self.bench.test.suite.settings.targets
        lines, notices = give_own_prefixes(state.lines, stranded, draft.writer, state.seen, targets)
        edited = observe(self.bench, lines)
        if isinstance(edited, Problem):
            return edited
        had, has = ([checked.run.prefixes for checked in side.seen.checked] for side in (state, edited))
        if had == has or not all(set(old) <= set(new) for old, new in zip(had, has, strict=False)):
            return self._refuse("this RUN line needs a prefix of its own, and cannot be given one", stranded[0].line)
        self.notices += notices
        return _Step(edited)

    def _mend(self, state: State, draft: Draft, trial: Trial) -> _Step | Problem | None:
        """None unless the failures call for checks on more commands, or for another round."""
        task, before = draft.task, state.commands
        failing = {trial.state.place(failure.checked): failure.checked for failure in trial.failures}
        if ours := [place for place in failing if place in before and before[place].run in task.runs]:
            # New lines move the places that messages quote. If none came or went, the output is just unsteady.
            moved = any(before[place].run.output != failing[place].run.output for place in ours)
            if not moved or not self.kind.may_quote_test or len(state.lines) == len(draft.lines):
                return None
            self._adopt(state, draft)
            return _Step(trial.state)
        for place, checked in failing.items():
            if not task.prefixes.isdisjoint(checked.run.prefixes):
                if not checked.call.negated and roles.fits(self.kind, checked.run) and place not in self._overruled:
                    self._overruled[place] = True
                    return _Step(state)
            elif roles.may_generate_beside(checked, draft.lines):
                self._adopt(state, draft)
                return self._settle_beside(kind_of(checked.run), trial.state, task)
        return None

    def _keep_up_beside(self, state: State, draft: Draft) -> _Step | Problem | None:
        """A function that is new to the test gets every kind of check that the others have."""
        task = draft.task
        if self.only is not None or task.source.options.function:
            return None
        for place, checked in state.commands.items():
            is_beside = task.prefixes.isdisjoint(checked.run.prefixes)
            if is_beside and (lacking := roles.unchecked_beside(checked, task, state.lines)):
                if place not in self._caught_up and (self.fill_gaps or self._newcomers.intersection(lacking)):
                    self._caught_up.add(place)
                    return self._settle_beside(kind_of(checked.run), state, task)
                self.warnings.append(gap_warning(checked.run, lacking))
        return None

    def _settle_beside(self, kind: Kind, state: State, task: Task) -> _Step | Problem:
        """Tests of `opt` and `llc` together need two of LLVM's scripts, and name only the one that ran last."""
        commands = {
            place: checked
            for place, checked in state.commands.items()
            if kind_of(checked.run) is kind and task.prefixes.isdisjoint(checked.run.prefixes)
            if roles.may_generate_beside(checked, state.lines)
        }
        given = {"version": task.source.options.version} if isinstance(kind, ScriptKind) else {}
        beside = Settler(self.bench, kind, given, self.fill_gaps, frozenset(commands))
        settled = beside.settle(state)
        if isinstance(settled, Problem):
            return settled
        prefixes: Sequence[str] = sorted({prefix for checked in commands.values() for prefix in checked.run.prefixes})
        self.notices += [*beside.notices, f"wrote {kind.name} checks for {listed(prefixes)} as well"]
        self.warnings += beside.warnings
        self.removed += beside.removed
        return _Step(settled)

    def _refuse(self, message: str, line: int | None = None) -> Problem:
        return Problem(message, self.bench.saved.path, line)


def _unheeded(kind: Kind, given: Settings, state: State, source: Source) -> Iterator[str]:
    names = {flag.setting: flag.name for flag in reversed(ALL_FLAGS)}
    noted = kind.noted(note.find_note(state.lines))
    for setting, value in given.items():
        if all(flag.setting != setting for flag in kind.flags):
            yield f"{names[setting]} does not apply to {kind.name} checks"
        elif setting != "filters" and noted.get(setting, value) != value:
            yield f"the NOTE line overrules {names[setting]}; change it there"
    heeded = {flag.setting for flag in kind.flags if flag.works_further_down}
    for number, settings in source.later.items():
        for setting in sorted(settings.keys() - heeded):
            yield f"{names[setting]} at line {number} has no effect; it works only in the NOTE line"
