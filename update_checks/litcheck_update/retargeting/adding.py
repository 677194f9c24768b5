"""--add-target: RUN lines and checks for one more target. The result is the old text with lines put in, and no more."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from litcheck_harness.filecheck import Arguments
from litcheck_harness.problem import Problem
from litcheck_harness.reading.checks import CheckReader
from litcheck_harness.suite.script import RunLine
from litcheck_harness.targets.compilations import Module
from litcheck_harness.targets.lines import assign_targets
from litcheck_update.generators.candidate import listed
from litcheck_update.pipeline import roles
from litcheck_update.pipeline.job import Revision, UpdateJob
from litcheck_update.pipeline.regenerate import regenerate_checks
from litcheck_update.retargeting import blocks
from litcheck_update.retargeting.copies import choose_prefixes, copies_of, with_copies
from litcheck_update.retargeting.guard import Inapplicable, staleness, verified
from litcheck_update.retargeting.models import Model, models
from litcheck_update.retargeting.naming import PrefixNames
from litcheck_update.retargeting.wanted import Wanted
from litcheck_update.running.commands import CheckCommand
from litcheck_update.running.result import RunResult


def add_target(job: UpdateJob, revision: Revision, wanted: Wanted) -> Revision | Problem:
    current, script = revision.result, revision.result.script
    commands = (command for line in assign_targets(script, job.declared) for command in line.commands)
    if any(map(wanted.stated.fits, commands)):
        return revision
    task = job.task(current)
    if isinstance(task, Problem):
        return task
    by_hand = [
        checked.run_line
        for checked in current.commands
        if checked.run not in task.runs and not roles.may_be_secondary(checked, current.lines)
    ]
    reads_test = {checked.run.line for checked in current.commands}
    usable = [line for line in script.lines if _can_be_copied(line, reads_test) and line not in by_hand]
    for model in models(script, wanted, usable):
        addition = _Addition(job, current, wanted, model)
        result = addition.make()
        if isinstance(result, RunResult):
            notice = f"added {wanted.name}, modelled on {_name_of(model, wanted)}"
            return revision.then(result, [notice], addition.warnings())
        if not isinstance(result, Inapplicable):
            return result
    known = [name for line in assign_targets(script, job.declared) for name in line.processors.values()]
    has = f"its targets are {listed(list(dict.fromkeys(known)))}" if known else "none names a target"
    return Inapplicable(f"no RUN line with generated checks is a model for {wanted.name}; {has}", task.source.path)


def _can_be_copied(line: RunLine, reads_test: Collection[int]) -> bool:
    """An error that one target gives says nothing of another's."""
    is_negated = any(command.words[0] == "not" for command in line.commands)
    return line.line > 0 and not is_negated and (line.line in reads_test or not line.prefixes)


def _name_of(model: Model, wanted: Wanted) -> str:
    return model.command.target.processor or next(iter(wanted.names_of(model.command)), "the last line")


class _Addition:
    def __init__(self, job: UpdateJob, old: RunResult, wanted: Wanted, model: Model) -> None:
        self._job, self._old, self._wanted, self._model = job, old, wanted, model
        self._names = PrefixNames(wanted, model)
        self._copies = copies_of(model, wanted, old)
        self._positions = [
            count + sum(line.line <= copy.place for line in old.script.lines) for count, copy in enumerate(self._copies)
        ]
        """Of each copy among the RUN lines."""

    def make(self) -> RunResult | Problem:
        job, old = self._job, self._old
        if not any(copy.checks for copy in self._copies):
            return Inapplicable("")
        if problem := staleness(job, old):
            return problem
        lines = with_copies(old.lines, self._copies, choose_prefixes(self._copies, self._names, (), old))
        alone = job.runner.run_after(old, lines)
        if isinstance(alone, Problem):
            return replace(alone, message=f"with {self._wanted.name}, {alone.message}")
        if problem := self._mistargeted(alone):
            return problem
        if joined := self._joinable(alone):
            result = self._generated(joined, fill_gaps=False)
            if isinstance(result, RunResult):
                return result
        result = self._generated((), fill_gaps=False, start=alone)
        return result if isinstance(result, RunResult) else self._generated((), fill_gaps=True, start=alone)

    def warnings(self) -> Iterator[str]:
        wanted, model = self._wanted, self._model
        resources = {checked.run.line for checked in self._old.commands if checked.is_of_resources}
        for other in model.others:
            is_alike = wanted.place(other.command, model.axis) == wanted.place(model.command, model.axis)
            if is_alike and other.line.line not in resources and other.line.prefixes:
                yield f"RUN at line {other.line.line} has no copy for {wanted.name}, since its checks are not generated"
        if wanted.stated.target.cpu and (cpus := Module(self._job.runner.test.path).cpus):
            yield f'functions with a "target-cpu" attribute ({listed(cpus)}) are not compiled for {wanted.name}'

    def _pairs(self, current: RunResult) -> Iterator[tuple[CheckCommand, CheckCommand]]:
        """Each FileCheck command of the model, with its copy."""
        for copy, position in zip(self._copies, self._positions, strict=True):
            number = current.script.lines[position].line
            yield from zip(copy.checks, (c for c in current.commands if c.run.line == number), strict=False)

    def _mistargeted(self, current: RunResult) -> Problem | None:
        """The new lines are read back, as `run` would read them."""
        wanted = self._wanted
        assigned = assign_targets(current.script, wanted.declared)
        for copy, position in zip(self._copies, self._positions, strict=True):
            line = assigned[position]
            if len(line.targets) > 1 or not any(map(wanted.stated.fits, line.commands)):
                message = f"the target of this RUN line is not spelt out, so {wanted.name} cannot be modelled on it"
                return self._job.refusal(message, copy.model.line.line)
        for model, checked in self._pairs(current):
            if unknown := [warning for warning in checked.target_warnings if warning not in model.target_warnings]:
                is_foreign = checked.unknown_processor and not wanted.architecture
                message = f"{unknown[0]}, so the checks would be for another target"
                return Inapplicable(message) if is_foreign else self._job.refusal(message, model.run.line)
        return None

    def _joinable(self, current: RunResult) -> set[str]:
        """The model's prefixes whose names and checks hold for every new line that would have them."""
        pairs = list(self._pairs(current))

        def passes(checked: CheckCommand, prefix: str) -> bool:
            if not isinstance(checked.arguments, Arguments):
                return False
            options = checked.arguments.options._replace(check_prefixes=(prefix,))
            return not current.failures(replace(checked, run=replace(checked.run, flags=options)))

        return {
            prefix
            for prefix in filter(self._names.holds, {prefix for model, _ in pairs for prefix in model.run.prefixes})
            if all(passes(checked, prefix) for model, checked in pairs if prefix in model.run.prefixes)
        }

    def _generated(
        self, joined: Collection[str], *, fill_gaps: bool, start: RunResult | None = None
    ) -> RunResult | Problem:
        """Of what the usual update would write, only the lines of the new prefixes are taken."""
        job, old = self._job, self._old
        prefixes = choose_prefixes(self._copies, self._names, joined, old)
        lines = with_copies(old.lines, self._copies, prefixes)
        current = start or job.runner.run_after(old, lines)
        if isinstance(current, Problem):
            return current
        if prefixes.own:
            # The donor may lose what it likes, since every old line is taken from the test itself.
            donor = replace(job, fill_gaps=fill_gaps, permissions=replace(job.permissions, force=True))
            settled = regenerate_checks(donor, Revision(current))
            if isinstance(settled, Problem):
                return job.refusal(f"with {self._wanted.name}, {settled.message}")
            lines = _with_checks_of(settled.result, current, self._positions, old.prefixes)
            current = settled.result
        current = verified(job, old, lines, current)
        return current if isinstance(current, Problem) else self._gap(current) or current

    def _gap(self, current: RunResult) -> Problem | None:
        task = self._job.task(current)
        if isinstance(task, Problem):
            return task
        generator = self._job.kind.check_generator(task)
        covered = generator.coverage(current.lines)
        for model, checked in self._pairs(current):
            had, has = (set[str]().union(*(covered.get(p, ()) for p in c.run.prefixes)) for c in (model, checked))
            lacking = [name for name in generator.printed_by.get(checked.run, ()) if name in had - has]
            if lacking or (had and not has):
                message = f"the copy of this RUN line for {self._wanted.name} would not check"
                return self._job.refusal(f"{message} {listed(lacking) or 'anything'}", model.run.line)
        return None


def _with_checks_of(donor: RunResult, stock: RunResult, positions: Sequence[int], old: Collection[str]) -> list[str]:
    """The update may have given the new RUN lines further prefixes, so those lines are taken from it too."""
    lines, own = list(stock.lines), set[str]()
    for position, (line, updated) in enumerate(zip(stock.script.lines, donor.script.lines, strict=True)):
        if position in positions:
            lines[line.line - 1 : line.last_line] = donor.lines[updated.line - 1 : updated.last_line]
            own.update(
                p for checked in donor.commands if checked.run.line == updated.line for p in checked.run.prefixes
            )
    taken = blocks.lines_of(own.difference(old), donor.lines, CheckReader(donor.prefixes))
    return blocks.grafted(lines, donor.lines, taken)
