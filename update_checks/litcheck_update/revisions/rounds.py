"""Finds the sound text that is nearest to what LLVM's script would write.

A kind's writers are tried in turn. The first whose candidate loses no check and passes every RUN line wins.
"""

from dataclasses import replace

from litcheck_harness.problem import Problem
from litcheck_update.generators.candidate import Candidate, gap_warning, listed
from litcheck_update.generators.preset import Preset
from litcheck_update.generators.task import CannotGenerate, Task
from litcheck_update.kinds.kind import Kind
from litcheck_update.kinds.registry import kind_of
from litcheck_update.revisions import roles
from litcheck_update.revisions.own_prefixes import with_own_prefixes
from litcheck_update.revisions.revision import Job, Revision
from litcheck_update.revisions.trial import Trial, explain, try_candidate

MOST_ROUNDS = 12


def settle(job: Job, start: Revision) -> Revision | Problem:
    """A repair can change what the next candidate finds, so after one the text is drafted again until it rests."""
    revision: Revision | Problem = replace(start, at_rest=False)
    for _ in range(MOST_ROUNDS):
        if isinstance(revision, Problem) or revision.at_rest:
            return revision
        revision = _round(job, revision)
    return job.refusal("the checks do not come to rest; the output may differ from run to run, or quote the test")


def _round(job: Job, revision: Revision) -> Revision | Problem:
    task = job.task(revision)
    if isinstance(task, Problem):
        return task
    for checked in revision.state.seen.checked:
        if checked.run in task.runs and (warning := checked.unknown_processor):
            return job.refusal(f"{warning}, so the checks would be for another target", checked.run.line)
    complaints: list[Problem] = []
    for preset in job.kind.presets:
        try:
            result = _attempt(job, revision, job.kind.generate(task, preset))
        except CannotGenerate as error:
            result = job.refusal(str(error))
        if isinstance(result, Revision):
            return result
        complaints.append(result)
    # The first candidate's complaint may be about a fault that the second has mended, and the last is of a stopgap.
    return complaints[min(1, len(complaints) - 1)]


def _attempt(job: Job, revision: Revision, candidate: Candidate) -> Revision | Problem:
    state, repairs = revision.state, candidate.preset is not Preset.UPSTREAM
    undecided = [checked for place, checked in state.commands.items() if place not in revision.overruled]
    if job.beside is None and (spared := roles.better_left_alone(candidate, job.kind, undecided, state.lines)):
        return revision.overruling(map(state.place, spared), generated=False)
    if repairs and candidate.without_usable_prefix():
        return with_own_prefixes(job, revision, candidate)
    for run, names in candidate.losses.items():
        return job.refusal(f"this RUN line would no longer check {listed(names)}", run.line)
    trial = try_candidate(job, revision, candidate)
    if isinstance(trial, Problem):
        return trial
    if trial.failures:
        return _mend(job, revision, candidate, trial) or explain(job, trial.failures[0], trial.state)
    adopted = _adopted(job, revision, candidate, trial)
    if (repairs or candidate.task.source.is_new) and trial.state.lines != state.lines:
        return adopted
    return _keep_up_beside(job, adopted, candidate.task) or _at_rest(job, adopted, candidate, trial)


def _adopted(job: Job, revision: Revision, candidate: Candidate, trial: Trial) -> Revision:
    generator = candidate.generator
    wrote_checks = revision.wrote_checks or any(generator.written.values()) or not generator.options.enabled
    adopted = replace(revision, state=trial.state, wrote_checks=wrote_checks)
    if trial.state.lines == revision.state.lines:
        return adopted
    newcomers = set[str]().union(*generator.written.values()).difference(*generator.coverage_before.values())
    departs = candidate.preset is not Preset.UPSTREAM and job.kind.script is not None
    notices = ["the checks differ from those of LLVM's script, which would fail or miss something"] if departs else []
    adopted = replace(adopted, dropped=(*revision.dropped, *trial.dropped), newcomers=revision.newcomers | newcomers)
    return adopted.saying(notices, candidate.removals())


def _at_rest(job: Job, revision: Revision, candidate: Candidate, trial: Trial) -> Revision:
    state, task = revision.state, candidate.task
    warnings = [*candidate.warnings(), *state.seen.warnings, *trial.warnings]
    if job.beside is None:
        warnings += job.unheeded_flags(state, task.source)
        warnings += [gap_warning(state.commands[place].run, names) for place, names in roles.gaps_beside(state, task)]
    return replace(revision.saying(warnings=warnings), at_rest=True)


def _mend(job: Job, revision: Revision, candidate: Candidate, trial: Trial) -> Revision | Problem | None:
    """None unless the failures call for generated checks on more commands."""
    task, before = candidate.task, revision.state.commands
    failing = {trial.state.place(failure.checked): failure.checked for failure in trial.failures}
    if any(place in before and before[place].run in task.runs for place in failing):
        return None
    for place, checked in failing.items():
        if not task.prefixes.isdisjoint(checked.run.prefixes):
            if not checked.call.negated and roles.fits(job.kind, checked.run) and place not in revision.overruled:
                return revision.overruling([place], generated=True)
        elif roles.may_generate_beside(checked, trial.state.lines):
            return _settle_beside(job, kind_of(checked.run), _adopted(job, revision, candidate, trial), task)
    return None


def _keep_up_beside(job: Job, revision: Revision, task: Task) -> Revision | Problem | None:
    """A function that is new to the test gets every kind of check that the others have."""
    for place, lacking in roles.gaps_beside(revision.state, task) if job.beside is None else ():
        if place not in revision.caught_up and (job.fill_gaps or revision.newcomers.intersection(lacking)):
            kind = kind_of(revision.state.commands[place].run)
            return _settle_beside(job, kind, replace(revision, caught_up=revision.caught_up | {place}), task)
    return None


def _settle_beside(job: Job, kind: Kind, revision: Revision, task: Task) -> Revision | Problem:
    """Tests of `opt` and `llc` together need two of LLVM's scripts, and name only the one that ran last."""
    commands = {
        place: checked
        for place, checked in revision.state.commands.items()
        if kind_of(checked.run) is kind and task.prefixes.isdisjoint(checked.run.prefixes)
        if roles.may_generate_beside(checked, revision.state.lines)
    }
    given = {"version": task.source.options.version} if kind.script else {}
    settled = settle(replace(job, kind=kind, given=given, beside=frozenset(commands)), Revision(revision.state))
    if isinstance(settled, Problem):
        return settled
    prefixes = sorted({prefix for checked in commands.values() for prefix in checked.run.prefixes})
    notices = [*settled.notices, f"wrote {kind.name} checks for {listed(prefixes)} as well"]
    return replace(revision, state=settled.state, dropped=(*revision.dropped, *settled.dropped)).saying(
        notices, settled.warnings
    )
