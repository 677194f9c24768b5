"""Finds the sound text that is nearest to what LLVM's script would write.

Drafts are tried with rising care. The first that loses no check and passes every RUN line wins.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from harness.problem import Problem
from update_checks import roles
from update_checks.candidate import Candidate, listed, write_candidate
from update_checks.drafting.coverage import defined_name
from update_checks.drafting.task import Care, Task
from update_checks.kinds.registry import Kind, kind_of
from update_checks.observation import Bench, Checked, Observation
from update_checks.own_prefixes import give_own_prefixes
from update_checks.testfile import note
from update_checks.testfile.options import Changes
from update_checks.testfile.source import Source, read_source
from update_checks.verification import Failure, failures

MOST_ROUNDS = 12
_MOST_UNASKED_TEXT_LINES = 300

Place = tuple[int, int]
"""A FileCheck command: its RUN line's position among the test's, and its own in that line."""


@dataclass(frozen=True)
class State:
    """A text, and what the tools print for it."""

    lines: Sequence[str]
    seen: Observation


@dataclass
class Settler:
    """Good for one test."""

    bench: Bench
    kind: Kind
    given: Changes
    fill_gaps: bool
    only: frozenset[Place] | None = None
    """Set where these commands' checks are of another kind than the test's NOTE line names."""
    notices: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    _overruled: dict[Place, bool] = field(default_factory=dict)

    def settle(self, state: State) -> State | Problem:
        """A repair can change what the next draft finds, so after one the text is drafted again until it rests."""
        for _ in range(MOST_ROUNDS):
            step = self._round(state)
            if isinstance(step, Problem):
                return step
            state, at_rest = step
            if at_rest:
                return state
        return self._refuse("the checks do not come to rest; the output may differ from run to run, or quote the test")

    def task(self, state: State, care: Care) -> Task | Problem:
        source = self._source(state.lines)
        if isinstance(source, Problem):
            return source
        commands = self._generated(state, source)
        others = {
            prefix for checked in state.seen.checked if checked not in commands for prefix in checked.run.prefixes
        }
        runs = [checked.run for checked in commands]
        return Task(source, runs, care, frozenset(others), state.seen.local_paths, self.fill_gaps)

    def _round(self, state: State) -> tuple[State, bool] | Problem:
        task = self.task(state, Care.ESCAPED)
        if isinstance(task, Problem):
            return task
        if refusal := self._unfit(state, task):
            return refusal
        complaints: list[Problem] = []
        for care in self.kind.writer.cares:
            candidate = self._candidate(state, replace(task, care=care))
            if self._spare_hand_written(state, candidate):
                return state, False
            if candidate.draft.need_own_prefix:
                return self._split(state, candidate)
            if candidate.losses:
                run, names = next(iter(candidate.losses.items()))
                complaints.append(self._refuse(f"this RUN line would no longer check {listed(names)}", run.line))
                continue
            verdict = self._verify(state, candidate)
            if isinstance(verdict, Problem):
                complaints.append(verdict)
                continue
            tried, failed = verdict
            if not failed:
                self._take_warnings(state, candidate)
                return tried, care is Care.ESCAPED or tried.lines == state.lines
            if step := self._mend_others(state, tried, candidate, failed):
                return step
            complaints.append(self._explain(failed[0], state, tried))
        return complaints[min(1, len(complaints) - 1)]

    def _source(self, lines: Sequence[str]) -> Source | Problem:
        source = read_source(self.bench.saved.path, lines, self.kind.name, self.given, as_upstream=False)
        if isinstance(source, Problem) or self.only is None:
            return source
        old_note = note.find_note(lines)
        return replace(source, heading=lines[: old_note.line if old_note else 0], warnings=())

    def _generated(self, state: State, source: Source) -> list[Checked]:
        commands = state.seen.checked
        if self.only is not None:
            return [checked for checked in commands if _place(state, checked) in self.only]
        usual = roles.generated_for(self.kind, source.options.tool, commands, state.lines)
        if not self._overruled:
            return usual
        return [checked for checked in commands if self._overruled.get(_place(state, checked), checked in usual)]

    def _unfit(self, state: State, task: Task) -> Problem | None:
        if not state.seen.checked:
            return self._refuse("no RUN line gives its output to FileCheck with this file as the checks")
        for checked in state.seen.checked:
            if checked.run in task.runs and (warning := checked.unknown_processor):
                return self._refuse(f"{warning}, so the checks would be for another target", checked.run.line)
        return None

    def _candidate(self, state: State, task: Task) -> Candidate:
        others = [checked.run for checked in state.seen.checked if checked.run not in task.runs]
        candidate = write_candidate(self.kind.writer(task), self.kind.name, others)
        if (
            self.kind.name == "ir"
            and candidate.lines != state.lines
            and any("]]]" in line for line in state.lines) != (task.source.options.version >= 6)
        ):
            other = write_candidate(self.kind.writer(replace(task, other_bracket_rule=True)), "ir", others)
            return other if other.lines == state.lines else candidate
        return candidate

    def _spare_hand_written(self, state: State, candidate: Candidate) -> bool:
        """Stops generating for commands whose output has nothing to check, if that would cost them their checks."""
        writer = candidate.writer
        busy = {prefix for run, names in writer.printed_by.items() if names for prefix in run.prefixes}
        spared = False
        for checked in state.seen.checked:
            run = checked.run
            if run in writer.task.runs and not writer.printed_by[run] and not writer.sections(run):
                before, after = (
                    roles.checks_under(set(run.prefixes) - busy, x) for x in (state.lines, candidate.lines)
                )
                if len(after) < len(before) or (self.fill_gaps and not after and busy.isdisjoint(run.prefixes)):
                    self._overruled[_place(state, checked)], spared = False, True
        return spared and self.only is None

    def _split(self, state: State, candidate: Candidate) -> tuple[State, bool] | Problem:
        stranded, targets = candidate.draft.need_own_prefix, self.bench.test.suite.settings.targets
        lines, notices = give_own_prefixes(state.lines, stranded, candidate.writer, state.seen, targets)
        edited = self.observe(lines)
        if isinstance(edited, Problem):
            return edited
        had = [checked.run.prefixes for checked in state.seen.checked]
        has = [checked.run.prefixes for checked in edited.seen.checked]
        if had == has or not all(set(old) <= set(new) for old, new in zip(had, has, strict=False)):
            return self._refuse("this RUN line needs a prefix of its own, and cannot be given one", stranded[0].line)
        self.notices += notices
        return edited, False

    def _verify(self, state: State, candidate: Candidate) -> tuple[State, list[Failure]] | Problem:
        task, content = candidate.writer.task, self.bench.saved.render(candidate.lines)
        tried: State | Problem = State(candidate.lines, state.seen)
        # Output that is not a function's may quote line numbers, and a comment may be none to another tool.
        may_differ = len(task.runs) < len(state.seen.checked) or not self.kind.tool
        if candidate.lines != state.lines and (may_differ or (task.source.sign != ";" and self.kind.name != "mir")):
            tried = self.observe(candidate.lines)
        if isinstance(tried, Problem):
            return tried
        generated = {_place(state, checked) for checked in state.seen.checked if checked.run in task.runs}
        commands = [
            checked
            for checked in tried.seen.checked
            if _place(tried, checked) in generated or not (self.only or checked.has_foreign_checker)
        ]
        failed = list(self._in_scope(failures(content, commands), candidate))
        if not failed and not task.source.options.function and any(c.has_foreign_checker for c in tried.seen.checked):
            judged = self.bench.observe(content, judged=True)
            if isinstance(judged, Problem):
                return judged
        return tried, failed

    def _in_scope(self, failed: Sequence[Failure], candidate: Candidate) -> Iterator[Failure]:
        """With --function, the stale checks of other functions are not this update's to mend."""
        function = candidate.writer.options.function
        fresh = {line for lines in candidate.writer.insertions.values() for line in lines} if function else set()
        for failure in failed:
            line = candidate.lines[failure.line - 1] if failure.line else None
            names = filter(None, map(defined_name, reversed(candidate.lines[: failure.line])))
            is_elsewhere = line not in fresh or next(names, function) != function
            if function and line and is_elsewhere and "undefined variable" not in failure.reason:
                self.warnings.append(f"outside {function}, this check fails: {line.strip()}")
            else:
                yield failure

    def _mend_others(
        self, state: State, tried: State, candidate: Candidate, failed: Sequence[Failure]
    ) -> tuple[State, bool] | Problem | None:
        """None unless the failures call for checks on more commands, or for another round."""
        task = candidate.writer.task
        before = {_place(state, checked): checked for checked in state.seen.checked}
        failing = {_place(tried, failure.checked): failure.checked for failure in failed}
        ours = [place for place in failing if before[place].run in task.runs]
        if ours:
            moved = any(before[place].run.output != failing[place].run.output for place in ours)
            return (tried, False) if moved and not self.kind.tool and self._quotes_itself(state, tried) else None
        for place, checked in failing.items():
            run, kind = checked.run, kind_of(checked.run)
            if checked.call.negated or self.only is not None:
                continue
            if not task.prefixes.isdisjoint(run.prefixes):
                if roles.fits(self.kind, run) and place not in self._overruled:
                    self._overruled[place] = True
                    return state, False
            elif self._may_generate(kind, checked, tried):
                return self._settle_beside(kind, tried, task)
        return None

    def _quotes_itself(self, state: State, tried: State) -> bool:
        """Moved lines change the places in messages. Output that changes though no line moved will never rest."""
        return len(state.lines) != len(tried.lines)

    def _may_generate(self, kind: Kind, checked: Checked, state: State) -> bool:
        old = roles.checks_under(checked.run.prefixes, state.lines)
        if kind.name == "text":
            return not old and 0 < checked.run.output.count("\n") <= _MOST_UNASKED_TEXT_LINES
        return roles.are_replaceable(old)

    def _settle_beside(self, kind: Kind, state: State, task: Task) -> tuple[State, bool] | Problem:
        commands = [
            checked
            for checked in state.seen.checked
            if kind_of(checked.run) is kind and task.prefixes.isdisjoint(checked.run.prefixes)
            if not checked.call.negated and self._may_generate(kind, checked, state)
        ]
        given = {"version": task.source.options.version} if kind.tool else {}
        beside = Settler(self.bench, kind, given, self.fill_gaps, frozenset(_place(state, c) for c in commands))
        settled = beside.settle(state)
        prefixes = listed(sorted({prefix for checked in commands for prefix in checked.run.prefixes}))
        self.notices += [*beside.notices, f"wrote {kind.name} checks for {prefixes} as well"]
        self.warnings += beside.warnings
        return settled if isinstance(settled, Problem) else (settled, False)

    def _take_warnings(self, state: State, candidate: Candidate) -> None:
        task, new = candidate.writer.task, {line.strip() for line in candidate.lines}
        self.warnings += [*task.source.warnings, *state.seen.warnings, *candidate.draft.warnings]
        self.warnings += candidate.gap_warnings()
        self.warnings += [
            f"removed a hand-written check: {x.strip()}" for x in candidate.draft.dropped if x.strip() not in new
        ]
        for checked in state.seen.checked:
            self.warnings += [f"RUN at line {checked.run.line}: {warning}" for warning in checked.target_warnings]
        if not task.runs:
            self.warnings.append(f"no RUN line prints {self.kind.name} output, so no checks were generated")
        elif task.care > self.kind.writer.cares[0] and candidate.lines != state.lines and self.kind.tool:
            self.notices.append("LLVM's script would fail this test or lose checks; they were repaired")

    def _explain(self, failure: Failure, state: State, tried: State) -> Problem:
        where = f"for RUN at line {self._saved_line(tried, failure.checked)}"
        if not failure.line:
            return self._refuse(f"{where}: {failure.reason}", self._saved_line(tried, failure.checked))
        check = tried.lines[failure.line - 1].strip()
        saved = (number for number, line in enumerate(self.bench.saved.lines, 1) if line.strip() == check)
        if number := next(saved, None):
            return self._refuse(f"{where}: {failure.reason}; mend or remove this check:\n    {check}", number)
        return self._refuse(f"no sound checks were found {where}: {failure.reason}:\n    {check}")

    def _saved_line(self, state: State, checked: Checked) -> int:
        """The text may have moved since the user saved it."""
        start = checked.run_line.written.split("  ")[0]
        numbers = [n for n, line in enumerate(self.bench.saved.lines, 1) if "RUN:" in line and start in line]
        return min(numbers, key=lambda number: abs(number - checked.run.line), default=checked.run.line)

    def observe(self, lines: Sequence[str]) -> State | Problem:
        seen = self.bench.observe(self.bench.saved.render(lines))
        return replace(seen, line=None) if isinstance(seen, Problem) else State(lines, seen)

    def _refuse(self, message: str, line: int | None = None) -> Problem:
        return Problem(message, self.bench.saved.path, line)


def _place(state: State, checked: Checked) -> Place:
    return [line.line for line in state.seen.script.lines].index(checked.run.line), checked.ordinal
