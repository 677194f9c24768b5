"""`litcheck run`: lit's flags, result codes, reports and exit status."""

import argparse
import math
import os
import sys
import time
from collections.abc import Iterator, Sequence
from functools import partial

from litcheck.arguments import existing_path, page_file
from litcheck.cli import INTERRUPTED
from litcheck.console import FAILED, annotate, banner, command_session, refuse, warn
from litcheck.explanation import FailureExplainer
from litcheck_harness.execution.session import Session
from litcheck_harness.execution.transcript import Transcript
from litcheck_harness.lit_adapter.patches import parse_lit_arguments
from litcheck_harness.lit_adapter.report_files import RenderedReport
from litcheck_harness.problem import Problem
from litcheck_harness.reports.annotations import commands_suspended, under_github_actions
from litcheck_harness.reports.by_target import unknown_targets
from litcheck_harness.reports.explanation import FAILURES_IN_FULL
from litcheck_harness.reports.failure import Advisor, deciding_flags
from litcheck_harness.reports.live import Finished, LiveReport
from litcheck_harness.reports.screen import is_terminal
from litcheck_harness.runner import lit_output
from litcheck_harness.runner.arguments import add_run_flags, lit_config_flags
from litcheck_harness.runner.outcome import take_outcome
from litcheck_harness.runner.scheduler import Scheduler
from litcheck_harness.runner.selection import discover, narrow
from litcheck_harness.runner.verdict import Plan, judge, offer_of
from litcheck_harness.suite.options import suite_options
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.tools.toolbox import Toolbox


def main(arguments: Sequence[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="litcheck run", usage="%(prog)s [OPTIONS] PATH...", description="Run tests, as lit does."
    )
    flags = parse_lit_arguments(arguments, parser, _add_flags)
    is_listing = flags.show_suites or flags.show_tests or flags.show_used_features
    if (flags.watch or flags.watch_also) and not is_listing:
        from litcheck.watch import watch  # Slow to import.

        return watch(flags, partial(_run_round, flags))
    with command_session(suite_options(flags), lit_config_flags(flags)) as session:
        selection = discover(session.finder, flags, "run")
        discovered = selection.tests
        if selection.warnings and not discovered and not selection.problems:
            selection.problems.append(Problem("did not discover any tests for provided path(s)"))
        if not is_listing:
            narrow(selection, session.finder, flags)
        warn(*selection.warnings)
        if selection.problems or not selection.tests:
            return refuse(*selection.problems)
        if is_listing:
            problem = lit_output.print_listing(discovered, flags)
            return refuse(problem) if problem else 0
        return _run(session, discovered, selection.tests, flags)


def _add_flags(parser: argparse.ArgumentParser) -> None:
    add_run_flags(parser)
    parser.add_argument("--watch", action="store_true", help="stay, and run a test again when it or its tools change")
    parser.add_argument(
        "--watch-also",
        metavar="PATH",
        type=existing_path,
        action="append",
        default=[],
        help="watch, and run every test again when this file or anything in this folder changes",
    )
    parser.add_argument("--html", metavar="FILE", type=page_file, help="write the results as one self-contained page")
    parser.add_argument(
        "--explain",
        metavar="N",
        type=_number_or_all,
        help=f"explain N failures in full, or 'all', and the rest briefly (default: {FAILURES_IN_FULL}; all with -v)",
    )
    if is_terminal():
        parser.set_defaults(useProgressBar=True, print_result_after="failed")


def _number_or_all(text: str) -> float:
    if text == "all":
        return math.inf
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"expected a number or 'all', not {text!r}")
    return int(text)


def _run_round(flags: argparse.Namespace, session: Session, tests: list[SuiteTest]) -> int:
    return _run(session, tests, tests, flags)


def _run(session: Session, discovered: list[SuiteTest], selected: list[SuiteTest], flags: argparse.Namespace) -> int:
    lit_output.mark_tests(discovered, selected, flags)
    tools = banner(selected)
    print(tools)
    lit_config = session.finder.lit_config
    live = LiveReport(selected, flags, Advisor(session.finder, suite_options(flags), deciding_flags(flags)))
    with commands_suspended(sys.stdout, os.environ):
        start = time.time()
        interrupted = _run_and_show(session, selected, len(discovered), flags, live)
        elapsed = time.time() - start
        finished = lit_output.FinishedRun(discovered, selected, flags, lit_config)
        finished.print_summary(elapsed)
        live.print_tables()
        notes = [*_closing_notes(live.finished, flags), *([live.updates_note()] if flags.update_tests else [])]
        for note in notes:
            print(note)
    annotate(live.annotations())
    problems = finished.write_reports(elapsed, [_page(flags, live, tools, notes, elapsed)] if flags.html else [])
    if lit_config.numErrors:
        problems.append(Problem(f"{lit_config.numErrors} error(s) in tests"))
    if problems:
        return refuse(*problems)
    if interrupted:
        return INTERRUPTED
    offers = [item.outcome.offer for item in live.finished]
    complaint = unknown_targets(flags.targets, offers) if len(offers) == len(selected) else None
    if complaint and flags.numShards:  # Another shard may have the target.
        offers = list(filter(None, (offer_of(test, frozenset(flags.targets)) for test in discovered)))
        complaint = unknown_targets(flags.targets, offers)
    if complaint and not flags.allow_empty_runs:
        return refuse(Problem(f"{complaint}. Use '--allow-empty-runs' to suppress this error."))
    if complaint:
        warn(complaint)
    if finished.has_failure and flags.ignoreFail:
        print("\nExiting with status 0 instead of 1 because '--ignore-fail' was specified.", file=sys.stderr)
        return 0
    return FAILED if finished.has_failure else 0


def _run_and_show(
    session: Session, selected: list[SuiteTest], discovered: int, flags: argparse.Namespace, live: LiveReport
) -> bool:
    """Says whether the user interrupted."""
    workers = min(len(selected), flags.workers)
    plan = Plan(frozenset(flags.targets), _explainer(live, flags), _update_checks)
    interrupted, stopped_by = False, "warning: reached timeout"
    work = partial(judge, lit_config=session.finder.lit_config, plan=plan)
    try:
        live.print_header(discovered, workers)
        with live.screen, Scheduler(session, work, selected, flags.workers) as scheduler:
            for test, answer in scheduler.results(seconds=flags.timeout):
                live.add(test, take_outcome(test, answer))
                if live.screen.failed == flags.max_failures:
                    stopped_by = "warning: reached maximum number of test failures"
                    break
    except KeyboardInterrupt:
        interrupted, stopped_by = True, "  interrupted by user"
    if len(live.finished) < len(selected):
        print(f"{stopped_by}, skipping remaining tests", file=sys.stderr)
    return interrupted


def _explainer(live: LiveReport, flags: argparse.Namespace) -> FailureExplainer | None:
    """No more is explained than will be shown."""
    if not (live.explains or flags.html or under_github_actions(os.environ)):
        return None
    explainer = FailureExplainer()
    if live.explains_all or flags.html:
        explainer.most = None
    if flags.targets or flags.update_tests:
        explainer.updates_to_try = 0  # It would run the other targets, or is about to be done anyway.
    elif flags.explain is not None:
        explainer.updates_to_try = flags.explain
    return explainer


def _update_checks(test: SuiteTest, toolbox: Toolbox, ran: Transcript | None) -> str | None:
    from litcheck_update.update import update_failed_test  # Most runs never need the updaters.

    return update_failed_test(test, toolbox, ran)


def _page(
    flags: argparse.Namespace, live: LiveReport, tools: str, notes: Sequence[str], elapsed: float
) -> RenderedReport:
    from litcheck_harness.reports.page.run import run_page

    page = partial(run_page, banner=tools, notes=notes, elapsed=elapsed, failures_only=flags.report_failures_only)
    return RenderedReport(flags.html, lambda tests: page(live.results_of(tests)))


def _closing_notes(finished: Sequence[Finished], flags: argparse.Namespace) -> Iterator[str]:
    if any(item.outcome.is_failure for item in finished) and any(item.outcome.used_servers for item in finished):
        yield "note: some tools were forked from servers; --no-warm starts each command afresh"
    for notice in dict.fromkeys(notice for item in finished for notice in item.outcome.notices):
        yield f"note: {notice}"
    hints = {
        feature: probe.hint
        for test, outcome, _ in finished
        if outcome.code == "UNSUPPORTED"
        for feature, probe in test.suite.settings.probes.items()
        if probe.hint and feature not in test.features and any(feature in wanted for wanted in outcome.requires)
    }
    for feature, hint in hints.items():
        yield f"note: some tests need the feature '{feature}'. {hint}"
    if flags.targets:
        yield f"This run was partial: only the RUN lines for {', '.join(flags.targets)} were run."
