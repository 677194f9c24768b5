"""The steps of an update that change a test's targets or its resource checks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from litcheck_harness.problem import Problem
from litcheck_update.pipeline.job import Revision, UpdateJob
from litcheck_update.retargeting import resources
from litcheck_update.retargeting.adding import add_target
from litcheck_update.retargeting.guard import Inapplicable, staleness, verified
from litcheck_update.retargeting.removing import remove_targets
from litcheck_update.retargeting.wanted import read_wanted
from litcheck_update.running.commands import CheckCommand

Step = Callable[[UpdateJob, Revision], Revision | Problem]


@dataclass(frozen=True)
class Retargeting:
    add: Sequence[str] = ()
    remove: Sequence[str] = ()
    resource_checks: bool = False

    def __bool__(self) -> bool:
        return bool(self.add or self.remove or self.resource_checks)

    @property
    def only_removes(self) -> bool:
        return bool(self.remove) and not (self.add or self.resource_checks)


def retarget(request: Retargeting, job: UpdateJob, revision: Revision, *, is_all: bool) -> Revision | Problem:
    """Inapplicable, if this `is_all` that is asked and none of it applies. A target may be a model before it goes."""
    steps: list[Step] = [partial(_add, name) for name in request.add]
    steps += [partial(_remove, request.remove)] if request.remove else []
    steps += [_measure_all] if request.resource_checks else []
    misfits = []
    for step in steps:
        result = step(job, revision)
        if isinstance(result, Inapplicable):
            misfits.append(result)
        elif isinstance(result, Problem):
            return result
        else:
            revision = result
    if is_all and len(misfits) == len(steps):
        return misfits[0]
    return revision.then(revision.result, warnings=[misfit.message for misfit in misfits])


def refresh_resources(job: UpdateJob, revision: Revision) -> Revision | Problem:
    """The step that follows verifies them."""
    old = revision.result
    lines, setbacks = resources.refreshed(old, job.given.get("function"))
    current = job.runner.run_after(old, lines)
    return current if isinstance(current, Problem) else revision.then(current, warnings=setbacks)


def _remove(names: Sequence[str], job: UpdateJob, revision: Revision) -> Revision | Problem:
    removed = remove_targets(job, revision.result.lines, revision.result.script, names)
    if isinstance(removed, Problem):
        return removed
    return revision.then(removed.result, removed.notices, removed.warnings)


def _add(name: str, job: UpdateJob, revision: Revision) -> Revision | Problem:
    """A new target gets resource checks if the test has them."""
    wanted, old = read_wanted(name, job.declared), revision.result
    if isinstance(wanted, str):
        return Inapplicable(wanted, job.path)
    added = add_target(job, revision, wanted)
    if isinstance(added, Problem) or not any(checked.is_of_resources for checked in old.commands):
        return added
    known = {line.written for line in old.script.lines}
    return _measure(job, added, [c for c in resources.measurable(added.result) if c.run_line.written not in known])


def _measure_all(job: UpdateJob, revision: Revision) -> Revision | Problem:
    current = revision.result
    commands = resources.measurable(current)
    if not commands and not any(checked.is_of_resources for checked in current.commands):
        message = "no RUN line pipes AMDGPU assembly with its comments to FileCheck, so no resources are printed"
        return Inapplicable(message, job.path)
    return _measure(job, revision, commands) if commands else staleness(job, current) or revision


def _measure(job: UpdateJob, revision: Revision, commands: Sequence[CheckCommand]) -> Revision | Problem:
    if not commands:
        return revision
    old = revision.result
    lines = resources.with_resource_checks(old, commands, job.declared)
    current = staleness(job, old) or verified(job, old, lines)
    return current if isinstance(current, Problem) else revision.then(current)
