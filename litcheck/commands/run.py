"""`litcheck run`: lit's flags, result codes, reports and exit status."""

import argparse
import io
import os
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import closing

from litcheck.cli import INTERRUPTED
from litcheck.commands.page_file import page_file
from litcheck.version import VERSION
from litcheck_harness.execution.banner import describe_tools
from litcheck_harness.execution.session import Session, open_session
from litcheck_harness.problem import Problem
from litcheck_harness.reports.annotations import commands_suspended, under_github_actions
from litcheck_harness.reports.failure import Advisor, deciding_flags, explain
from litcheck_harness.reports.live import Finished, LiveReport
from litcheck_harness.reports.screen import is_terminal
from litcheck_harness.runner import lit_output
from litcheck_harness.runner.arguments import lit_config_flags, parse_arguments
from litcheck_harness.runner.report_files import RenderedReport
from litcheck_harness.runner.run import run_tests
from litcheck_harness.runner.selection import filter_tests, mark_tests, order_tests, take_share
from litcheck_harness.runner.verdict import Plan
from litcheck_harness.suite.membership import only_tests
from litcheck_harness.suite.options import suite_options
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.system.signals import stop_as_on_ctrl_c
from litcheck_harness.tools.toolbox import Toolbox

FAILED, BAD_INPUT = 1, 2


def main(arguments: Sequence[str]) -> int:
    flags = parse_arguments(arguments, _add_flags)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    stop_as_on_ctrl_c()
    with open_session(suite_options(flags), lit_config_flags(flags)) as session:
        if isinstance(session, Problem):
            return _refuse(session)
        paths = only_tests(flags.test_paths, session.finder) if flags.only_tests else flags.test_paths
        if not paths or isinstance(paths, Problem):
            return _refuse(paths) if isinstance(paths, Problem) else 0
        discovered = _discover(session, paths, flags)
        if isinstance(discovered, Problem):
            return _refuse(discovered)
        if flags.show_suites or flags.show_tests or flags.show_used_features:
            problem = lit_output.print_listing(discovered, flags)
            return _refuse(problem) if problem else 0
        matching = filter_tests(discovered, flags)
        if not matching:
            return _nothing_to_run(f"filter did not match any tests (of {len(discovered)} discovered)", flags)
        selected = take_share(matching, flags, session.finder.lit_config)
        if not selected:
            _warn("shard does not contain any tests.  Consider decreasing the number of shards.")
            return 0
        mark_tests(discovered, selected, flags)
        return _run(session, discovered, selected, flags)


def _add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--html", metavar="FILE", type=page_file, help="write the results as one self-contained page")
    parser.add_argument("--only-tests", action="store_true", help="pass over the given files that are no tests")
    if is_terminal():
        parser.set_defaults(useProgressBar=True, print_result_after="failed")


def _discover(session: Session, paths: Sequence[str], flags: argparse.Namespace) -> list[SuiteTest] | Problem:
    discovered = []
    for path in paths:
        found = session.finder.tests_in(path)
        if isinstance(found, Problem):
            return found
        if not found:
            _warn(f"input {path!r} contained no tests{'' if os.path.exists(path) else ': no such file or folder'}")
        discovered += found
    if errors := session.finder.lit_config.numErrors:
        return Problem(f"{errors} errors in the configuration")
    return order_tests(discovered, flags) or Problem("did not discover any tests for provided path(s)")


def _run(session: Session, discovered: list[SuiteTest], selected: list[SuiteTest], flags: argparse.Namespace) -> int:
    banner = f"litcheck {VERSION}; {describe_tools(selected)}"
    print(banner)
    lit_config = session.finder.lit_config
    live = LiveReport(selected, flags, Advisor(session.finder, suite_options(flags), deciding_flags(flags)))
    with commands_suspended(sys.stdout, os.environ):
        start = time.time()
        interrupted = _run_and_show(session, selected, len(discovered), flags, live)
        elapsed = time.time() - start
        finished = lit_output.FinishedRun(discovered, selected, flags, lit_config)
        finished.print_summary(elapsed)
        live.print_table()
        notes = list(_closing_notes(live.finished, flags))
        for note in notes:
            print(note)
    if under_github_actions(os.environ):
        for annotation in live.annotations():
            print(annotation.command(os.environ))
    problems = finished.write_reports(elapsed, [_page(flags.html, live, banner, notes, elapsed)] if flags.html else [])
    if lit_config.numErrors:
        problems.append(Problem(f"{lit_config.numErrors} error(s) in tests"))
    if problems:
        return _refuse(*problems)
    if interrupted:
        return INTERRUPTED
    complaint = _unknown_targets(live.finished, flags) if len(live.finished) == len(selected) else None
    if complaint and (status := _nothing_to_run(complaint, flags)):
        return status
    if finished.has_failure and flags.ignoreFail:
        print("\nExiting with status 0 instead of 1 because '--ignore-fail' was specified.", file=sys.stderr)
        return 0
    return FAILED if finished.has_failure else 0


def _run_and_show(
    session: Session, selected: list[SuiteTest], discovered: int, flags: argparse.Namespace, live: LiveReport
) -> bool:
    """Says whether the user interrupted."""
    workers = min(len(selected), flags.workers)
    plan = Plan(frozenset(flags.targets), explain, _update_checks)
    interrupted, stopped_by = False, "warning: reached timeout"
    try:
        live.start(discovered, workers)
        with closing(run_tests(session, selected, plan, workers, flags.timeout)) as results:
            for test, outcome in results:
                live.add(test, outcome)
                if live.failures == flags.max_failures:
                    stopped_by = "warning: reached maximum number of test failures"
                    break
    except KeyboardInterrupt:
        interrupted, stopped_by = True, "  interrupted by user"
    finally:
        live.stop()
    if len(live.finished) < len(selected):
        print(f"{stopped_by}, skipping remaining tests", file=sys.stderr)
    return interrupted


def _update_checks(test: SuiteTest, toolbox: Toolbox) -> str | None:
    from litcheck_update.update import update_failed_test  # Most runs never need the updaters.

    return update_failed_test(test, toolbox)


def _page(path: str, live: LiveReport, banner: str, notes: Sequence[str], elapsed: float) -> RenderedReport:
    from litcheck_harness.reports.page.render import render_page

    return RenderedReport(path, lambda tests: render_page(live.results_of(tests), banner, notes, elapsed))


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


def _unknown_targets(finished: Sequence[Finished], flags: argparse.Namespace) -> str | None:
    known = {name for item in finished for name in item.outcome.selectors}
    unknown = [name for name in flags.targets if name not in known]
    if not unknown:
        return None
    return (
        f"no test has a RUN line for {', '.join(unknown)}; the known targets are: {', '.join(sorted(known)) or 'none'}"
    )


def _nothing_to_run(why: str, flags: argparse.Namespace) -> int:
    if flags.allow_empty_runs:
        _warn(f"{why}. Suppressing error because '--allow-empty-runs' was specified.")
        return 0
    return _refuse(Problem(f"{why}. Use '--allow-empty-runs' to suppress this error."))


def _warn(message: str) -> None:
    sys.stdout.flush()
    print(f"litcheck: warning: {message}", file=sys.stderr)


def _refuse(*problems: Problem) -> int:
    sys.stdout.flush()
    print(*problems, sep="\n", file=sys.stderr)
    return BAD_INPUT
