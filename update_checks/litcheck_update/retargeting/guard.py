"""The way from other RUN lines to a new text: the code is as it was, and the update's own verification holds."""

from collections.abc import Collection, Sequence

from litcheck_harness.problem import Problem
from litcheck_update.edits.code import Text, changed_code
from litcheck_update.recordings.state import State, observe
from litcheck_update.revisions.revision import Job
from litcheck_update.revisions.trial import explain, verify


class Inapplicable(Problem):
    """The test lacks the targets that the request is about. In a folder that is no fault."""


def verified(job: Job, before: State, lines: Sequence[str], known: State | None = None) -> State | Problem:
    """The test with these lines, if it passes. `known` spares a run if it has them."""
    state = known if known and known.lines == lines else observe(job.bench, lines)
    if isinstance(state, Problem):
        return state
    return harm(job, before.lines, lines, before.seen.prefixes | state.seen.prefixes) or failure(job, state) or state


def harm(job: Job, old: Sequence[str], new: Sequence[str], prefixes: Collection[str]) -> Problem | None:
    """None if only RUN lines and the checks of these prefixes differ."""
    leader = job.kind.comment_leader(job.bench.saved.path, old)
    texts = (Text([line for line in lines if "RUN:" not in line], prefixes, leader) for lines in (old, new))
    line = changed_code(*texts)
    return job.refusal(f"this would change more than RUN lines and checks, near:\n    {line}") if line else None


def failure(job: Job, state: State) -> Problem | None:
    trial = verify(job, state, state.seen.checked, ())
    if isinstance(trial, Problem):
        return trial
    return explain(job, trial.failures[0], state) if trial.failures else None


def staleness(job: Job, state: State) -> Problem | None:
    advice = "the test fails as it is; update it first, so that this change stands apart from that one"
    return (found := failure(job, state)) and job.refusal(advice, found.line)
