"""Runs one test in a worker, and gives it lit's result code."""

import os
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from litcheck_harness.execution.executor import Mode, execute
from litcheck_harness.execution.transcript import Transcript
from litcheck_harness.lit_adapter import shell_internals as lit
from litcheck_harness.lit_adapter.internals import TIMEOUT, UNRESOLVED, Result
from litcheck_harness.lit_adapter.patches import replaced
from litcheck_harness.runner.log import DEFAULT_OUTPUT_LIMIT, render_log
from litcheck_harness.runner.outcome import Outcome, results_by_line, results_by_target
from litcheck_harness.suite.script import NotRunnable, Script, encoding_hint, read_script
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.targets.selection import Offer, offer
from litcheck_harness.tools.toolbox import Toolbox

_NOT_RUN = {code.name: code for code in (lit.UNSUPPORTED, lit.EXCLUDED, UNRESOLVED)}


class Plan(NamedTuple):
    """How each test of a run is treated. The functions are called in the worker, and only for a test that failed."""

    targets: frozenset[str] = frozenset()
    explain: Callable[[SuiteTest, Transcript, Toolbox], Any] | None = None
    update: Callable[[SuiteTest, Toolbox, Transcript | None], str | None] | None = None
    """Under --update-tests: regenerates the test's checks if it can, and says what it did."""


def judge(test: SuiteTest, toolbox: Toolbox, lit_config: Any, plan: Plan) -> Outcome:
    start = time.time()
    offered = offer_of(test, plan.targets) if plan.targets else None
    if offered and not offered.found:
        outcome = _not_run(NotRunnable("EXCLUDED", f"no RUN line is for {' or '.join(sorted(plan.targets))}"))
    elif not (test.is_left_to_lit or (test.runs_in_bash and lit_config.useValgrind)):  # --vg wraps bash.
        outcome = _judge_run_lines(test, toolbox, lit_config, plan)
    else:
        outcome = _leave_to_lit(test, toolbox, lit_config)
    result = outcome.result
    result.start, result.elapsed, result.pid = start, time.time() - start, os.getpid()
    test.lit.setResult(result)  # Turns FAIL into XFAIL and PASS into XPASS where the test says so.
    return replace(
        outcome,
        offer=offered or Offer(),
        requires=tuple(test.lit.requires),
        notices=tuple(toolbox.take_notices()),
        used_servers=toolbox.used_servers,
    )


def offer_of(test: SuiteTest, wanted: frozenset[str]) -> Offer | None:
    """None if its RUN lines cannot be read. Any of them may then be wanted, so the test is run."""
    if not test.has_run_lines:
        return Offer()
    script = read_script(test, whatever_features=True)
    return offer(script, test.suite.settings.targets, wanted) if isinstance(script, Script) else None


def _leave_to_lit(test: SuiteTest, toolbox: Toolbox, lit_config: Any) -> Outcome:
    config, stand_ins = test.lit.config, toolbox.stand_ins(test.suite.toolchain)
    with replaced(config, "environment", stand_ins.added_to(config.environment)):
        result = lit.execute_with_lit(test.lit, lit_config)
    if refusal := stand_ins.take_refusal():
        result = Result(UNRESOLVED, f"{result.output}\n# error: {refusal}\n")
    return Outcome(result)


def _not_run(why: NotRunnable) -> Outcome:
    return Outcome(Result(_NOT_RUN[why.code], why.reason))


def _judge_run_lines(test: SuiteTest, toolbox: Toolbox, lit_config: Any, plan: Plan) -> Outcome:
    script = read_script(test)
    if isinstance(script, NotRunnable):
        return _not_run(script)
    if lit_config.noExecute:
        return Outcome(Result(lit.PASS))
    return _run(test, script, toolbox, lit_config, plan)


def _run(test: SuiteTest, script: Script, toolbox: Toolbox, lit_config: Any, plan: Plan) -> Outcome:
    expected_to_fail = test.lit.isExpectedToFail()
    allowed = test.lit.allowed_retries + 1
    updates: list[str | None] = []
    logs: list[str] = []
    explanation = None
    limit = int(lit_config.params.get("output_limit", DEFAULT_OUTPUT_LIMIT))
    while len(updates) < allowed:
        # Only the last attempt of an unexpected failure gets a report.
        go_on = not expected_to_fail and len(updates) + 1 == allowed
        mode = Mode(
            targets=plan.targets,
            go_on=go_on,
            per_test_coverage=lit_config.per_test_coverage,
            log_limit=limit,
            unwatched=True,
        )
        start, transcript = time.time(), execute(test, script, toolbox, mode)
        code = _code(transcript)
        logs.append(render_log(transcript, limit))  # Now, since the next attempt overwrites the files that it shows.
        unexpected = code.isFailure and not (expected_to_fail and code is lit.FAIL)
        if unexpected and plan.explain and (code is not lit.FAIL or len(updates) + 1 == allowed):
            explanation = plan.explain(test, transcript, toolbox)
        wants_update = lit_config.update_tests and unexpected and code is lit.FAIL
        own = wants_update and plan.update and plan.update(test, toolbox, _reusable(test, start, transcript))
        updates.append((own or _update_by_lit(test, transcript, lit_config)) if wants_update else None)
        if code is not lit.FAIL:
            break
    if code is lit.PASS:
        if len(updates) > 1:
            code = lit.FIXED if any(updates) else lit.FLAKYPASS
        # The line that is expected to fail may be one that --target left out.
        test.lit.xfail_not |= len(transcript.lines) < len(script.lines)
    warnings = tuple(dict.fromkeys(_warnings(test, transcript)))
    output = logs[-1]
    if len(logs) > 1 and code in (lit.FLAKYPASS, lit.FIXED):
        output += f"\nAttempt {len(logs) - 1} of {allowed} failed:\n{logs[-2]}"
    output += "".join(f"warning: {warning}\n" for warning in warnings)
    result = Result(code, output, None, len(updates), allowed, updates)
    by_target, by_line = results_by_target(transcript), results_by_line(transcript)
    return Outcome(result, by_target, transcript.processors, by_line, warnings=warnings, explanation=explanation)


def _code(transcript: Transcript) -> lit.ResultCode:
    """lit stops at the first failure, so what came after it has no say."""
    failure = transcript.first_failure
    if failure is None:
        return lit.PASS
    return TIMEOUT if failure.timed_out else UNRESOLVED if failure.unresolved else lit.FAIL


def _warnings(test: SuiteTest, transcript: Transcript) -> Iterator[str]:
    for record in transcript.lines:
        for command in record.commands:
            for warning in command.target_warnings:
                yield f"RUN at line {record.line.line}: {warning}"
    if transcript.first_failure and (hint := encoding_hint(test.path)):
        yield hint


def _reusable(test: SuiteTest, since: float, transcript: Transcript) -> Transcript | None:
    """None if it may lack a call of FileCheck, or the test has been edited since."""
    if any(record.checks_in_another_shell for record in transcript.lines):
        return None
    return transcript if os.path.exists(test.path) and os.path.getmtime(test.path) < since else None


def _update_by_lit(test: SuiteTest, transcript: Transcript, lit_config: Any) -> str | None:
    texts = [record.line.text for record in transcript.lines]
    for command in (command for record in transcript.lines for command in record.commands if command.status):
        output = (command.stdout.decode(errors="replace"), command.stderr.decode(errors="replace"))
        failed = lit.ShellCommandResult(lit.Command(command.words, []), *output, command.status, False)
        for updater in lit_config.test_updaters:
            if message := updater(failed, test.lit, texts):
                return str(message)
    return None
