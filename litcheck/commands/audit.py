"""`litcheck audit`: finds output that the checks would let change unnoticed."""

import argparse
import os
import re
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Literal

from litcheck.arguments import page_file, parser_of_tests
from litcheck.console import FAILED, annotate, banner, command_session, refuse, warn
from litcheck_harness.audit.as_json import render_json
from litcheck_harness.audit.as_text import closing_lines, lines_for_test
from litcheck_harness.audit.auditor import Plan, audit_test
from litcheck_harness.audit.results import Audit
from litcheck_harness.audit.summary import Summary
from litcheck_harness.execution.session import Session
from litcheck_harness.lit_adapter.internals import positive
from litcheck_harness.printable import one_line
from litcheck_harness.problem import Problem
from litcheck_harness.reports.annotations import Annotation, commands_suspended
from litcheck_harness.reports.layout import short_path
from litcheck_harness.reports.screen import open_screen
from litcheck_harness.runner.scheduler import Scheduler
from litcheck_harness.runner.selection import select
from litcheck_harness.suite.options import suite_options
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.workers.pool import Lost
from litcheck_update.kinds.registry import KINDS


def main(arguments: Sequence[str]) -> int:
    flags = _parser().parse_intermixed_args(arguments)
    with command_session(suite_options(flags)) as session:
        selection = select(session.finder, flags, "read")
        warn(*selection.warnings)
        if not selection.tests:
            return refuse(*selection.problems)
        tools = banner(selection.tests)
        _show([tools], flags)
        summary = Summary(tools, list(_audit(session, selection.tests, flags)))
    _show(list(closing_lines(summary)), flags)
    if not flags.json:
        annotate(_annotations(summary))
    return refuse(*selection.problems, *_write_reports(summary, flags)) or _verdict(summary, flags.fail_under)


def _parser() -> argparse.ArgumentParser:
    parser = parser_of_tests("audit", "Find output that the checks of passing tests would let change unnoticed.")
    add = parser.add_argument
    add("--fail-under", metavar="PERCENT", type=_percent, help="fail if a smaller share of the mutations is caught")
    add("--generated-only", action="store_true", help="pass over the tests whose checks are written by hand")
    add("--mutations", metavar="N", type=positive, default=20, help="how many for each output (default: %(default)s)")
    add("--seed", default="0", help="draws other mutations")
    add("--json", action="store_true", help="print the data, instead of the text")
    add("--html", metavar="FILE", type=page_file, help="write a page with each output's guarded lines coloured")
    add("-v", "--verbose", action="store_true", help="show every output, survivor and skipped test")
    return parser


def _percent(text: str) -> float:
    if not re.fullmatch(r"\d+(\.\d+)?%?", text) or float(text.rstrip("%")) > 100:
        raise argparse.ArgumentTypeError(f"expected a number from 0 to 100, not {text!r}")
    return float(text.rstrip("%"))


def _audit(session: Session, tests: Sequence[SuiteTest], flags: argparse.Namespace) -> Iterator[tuple[str, Audit]]:
    plan = Plan(flags.mutations, flags.seed, flags.generated_only, bool(flags.html), list(KINDS.values()))
    screen = open_screen(len(tests), with_progress=False if flags.json else None)
    with screen, Scheduler(session, partial(audit_test, plan=plan), tests, flags.workers) as scheduler:
        for test, result in scheduler.results_in_order():
            path = short_path(test.path)
            audit = Audit(skipped=result.reason, is_broken=True) if isinstance(result, Lost) else result
            if lines := list(lines_for_test(path, audit, flags.verbose)):
                screen.hide_progress()
                _show(lines, flags)
            screen.advance(path, failed=audit.is_broken)
            yield path, audit


def _show(lines: Sequence[str], flags: argparse.Namespace) -> None:
    if lines and not flags.json:
        with commands_suspended(sys.stdout, os.environ):
            print(*map(one_line, lines), sep="\n", flush=True)


def _annotations(summary: Summary) -> Iterator[Annotation]:
    for path, audit in summary.tests:
        for finding in (finding for finding in audit.findings if finding.kind.level != "note"):
            level: Literal["error", "warning"] = "error" if finding.kind.level == "error" else "warning"
            title = f"litcheck audit: {finding.kind}"
            yield Annotation(path, finding.line, title, finding.message, level)


def _write_reports(summary: Summary, flags: argparse.Namespace) -> Iterator[Problem]:
    if flags.json:
        sys.stdout.write(render_json(summary))
    if flags.html:
        from litcheck_harness.audit.as_page import render_page  # The template engine is slow to import.

        try:
            Path(flags.html).write_text(render_page(summary), encoding="utf-8")
        except OSError as error:
            yield Problem(error.strerror or str(error), flags.html)


def _verdict(summary: Summary, fail_under: float | None) -> int:
    if not summary.audited and any(audit.is_broken for _, audit in summary.tests):
        return refuse(Problem("no test passes, so there is nothing to audit; `litcheck run` shows why"))
    if not summary.audited and not all(audit.is_passed_over for _, audit in summary.tests):
        return refuse(Problem("every test was skipped, so nothing was audited; -v says why"))
    score = summary.score()
    if fail_under is not None and (not score.mutations or 100 * score.caught < fail_under * score.mutations):
        refuse(Problem(f"mutations caught: {score}; --fail-under asks for {fail_under:g}%"))
        return FAILED
    return FAILED if any(count for kind, count in summary.counts.items() if kind.level == "error") else 0
