"""Reviews one test with the old build at hand: the pass behind each change, and the growth that no check noticed."""

from collections.abc import Iterator, Sequence

from litcheck_harness.execution.against import OldTools
from litcheck_harness.execution.transcript import Transcript
from litcheck_harness.passes.attribution import Attribution
from litcheck_harness.passes.builds import BuildPair, BuildRunner, Versions
from litcheck_harness.passes.comparison import (
    FunctionPair,
    OutputDifferences,
    attribute,
    compare_outputs,
    share_a_target,
)
from litcheck_harness.problem import Problem
from litcheck_harness.reading.language import WHOLE_OUTPUT
from litcheck_harness.suite.script import NotRunnable, read_script
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_update.kinds.registry import languages_of
from litcheck_update.review.check_diff import CheckedText, diff_of_checks
from litcheck_update.review.results import AfterPass, Change, UnnoticedGrowth
from litcheck_update.review.running import Reviewed, review_test
from litcheck_update.update import Skipped


def review_against(
    test: SuiteTest, path: str, toolbox: Toolbox, old: OldTools, versions: Versions
) -> Reviewed | Skipped | Problem:
    """To be called in a worker."""
    script = read_script(test)
    if isinstance(script, NotRunnable):
        return review_test(test, path, toolbox, old)
    old_build, new_build = BuildRunner(test, script, toolbox, old), BuildRunner(test, script, toolbox)
    builds = BuildPair(new_build, old_build, languages_of(test.path, test.suite.settings), versions)

    old_run = old_build.run(script.lines)
    new_run = new_build.run(script.lines)
    answer = review_test(test, path, toolbox, old, new_run)
    if isinstance(answer, Problem):
        return answer
    differences = compare_outputs(builds, old_run, new_run)
    if isinstance(answer, Skipped):
        if not (_grown(builds, differences, ()) and new_build.passes()):
            return answer
        answer = Reviewed()

    explained = [_functions_behind(change, differences) for change in answer.changes]
    grown = _grown(builds, differences, answer.changes)
    passes = attribute(builds, [*(pair for pairs in explained for pair in pairs), *grown])

    changes = []
    for change, pairs in zip(answer.changes, explained, strict=True):
        attributions = [passes[pair.position, pair.name] for pair in pairs]
        if not attributions:
            attributions = [Attribution(None, _why_no_function(change, differences, old_run, old.lacks(test, script)))]
        line = script.lines[pairs[0].position].line if pairs else None
        changes.append(_with_pass(change, attributions, line))
    unnoticed = [_as_growth(path, pair, passes[pair.position, pair.name]) for pair in grown]
    return answer._replace(changes=changes, unnoticed=unnoticed)


def _functions_behind(change: Change, differences: OutputDifferences) -> list[FunctionPair]:
    """On the first RUN line that shows the change. Checks of the whole output are about all its functions."""
    pairs = []
    for pair in differences.functions:
        if change.function in (pair.name, WHOLE_OUTPUT) and share_a_target(change.targets, pair.targets):
            pairs.append(pair)
    return [pair for pair in pairs if pair.position == pairs[0].position]


def _why_no_function(change: Change, differences: OutputDifferences, old_run: Transcript, lacks: Sequence[str]) -> str:
    if any(share_a_target(change.targets, targets) for targets in differences.lines.values()):
        return "the builds' outputs differ, but not inside a function of that name"
    if old_run.first_failure:
        return "a RUN line fails with the old build"
    if lacks:
        return f"the old build has no {', '.join(lacks)}"
    return "both builds print the same, so the checks were out of date before"


def _with_pass(change: Change, attributions: Sequence[Attribution], line: int | None) -> Change:
    first = attributions[0]
    if any(other.name != first.name for other in attributions):
        first = Attribution(None, "its functions begin to differ after different passes")
    after_pass = AfterPass(first.remark, _diff(first.old, first.new), tuple(first.commands), line)
    return change._replace(pass_name=first.name, after_pass=after_pass)


def _grown(builds: BuildPair, differences: OutputDifferences, changes: Sequence[Change]) -> list[FunctionPair]:
    """The functions that got worse while their checks hold with both builds, each for its worst RUN line."""
    assert builds.old
    if any(change.function == WHOLE_OUTPUT for change in changes):
        return []
    worst: dict[str, FunctionPair] = {}
    for pair in sorted(_unnoticed(differences, changes), key=lambda pair: (not pair.regressions, -_growth(pair))):
        if pair.regressions or _growth(pair) > 0:
            worst.setdefault(pair.name, pair)
    # Checks that the old build fails were written for the new one, by someone who saw the growth.
    return list(worst.values()) if worst and builds.old.passes() else []


def _unnoticed(differences: OutputDifferences, changes: Sequence[Change]) -> Iterator[FunctionPair]:
    changed = {change.function for change in changes}
    for pair in differences.functions:
        # A function with a change is in sight, but its checks may say nothing of its registers.
        if pair.name not in changed or pair.regressions:
            yield pair


def _growth(pair: FunctionPair) -> int:
    return pair.new.instructions - pair.old.instructions if pair.old and pair.new else 0


def _as_growth(path: str, pair: FunctionPair, attribution: Attribution) -> UnnoticedGrowth:
    assert pair.old and pair.new
    return UnnoticedGrowth(
        test=path,
        function=pair.name,
        title=pair.new.language.sigil + pair.name,
        targets=pair.targets,
        before=pair.old.instructions,
        after=pair.new.instructions,
        regressions=pair.regressions,
        pass_name=attribution.name,
        diff=_diff(pair.old.lines, pair.new.lines),
    )


def _diff(old: Sequence[str], new: Sequence[str]) -> tuple[str, ...]:
    old_texts = [CheckedText("", line, line) for line in old]
    new_texts = [CheckedText("", line, line) for line in new]
    return diff_of_checks(old_texts, new_texts)
