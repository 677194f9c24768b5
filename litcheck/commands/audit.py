"""`litcheck audit`: finds output that the checks would let change unnoticed."""

import argparse
import os
import re
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from litcheck.arguments import page_file, parser_of_tests
from litcheck.baseline import add_baseline_flags, open_baseline
from litcheck.console import FAILED, annotate, banner, command_session, refuse, warn
from litcheck_harness.audit.as_json import render_json
from litcheck_harness.audit.as_text import report_lines
from litcheck_harness.audit.auditor import AuditOptions, audit_test
from litcheck_harness.audit.results import Audit
from litcheck_harness.audit.summary import AuditSummary
from litcheck_harness.execution.session import Session
from litcheck_harness.lit_adapter.internals import positive
from litcheck_harness.printable import one_line
from litcheck_harness.problem import Problem
from litcheck_harness.reports.annotations import Annotation, commands_suspended
from litcheck_harness.reports.emitters import as_annotation
from litcheck_harness.reports.layout import short_path
from litcheck_harness.reports.screen import open_screen
from litcheck_harness.runner.scheduler import Scheduler
from litcheck_harness.runner.selection import select
from litcheck_harness.suite.options import suite_options
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_harness.workers.pool import Lost
from litcheck_update.kinds.registry import languages_of


def main(arguments: Sequence[str]) -> int:
    flags = _parser().parse_intermixed_args(arguments)
    if isinstance(baseline := open_baseline("audit", flags), Problem):
        return refuse(baseline)
    with command_session(suite_options(flags)) as session:
        selection = select(session.finder, flags, "audit")
        warn(*selection.warnings)
        if not selection.tests:
            return refuse(*selection.problems)
        tools = banner(selection.tests)
        _show([tools], flags)
        audits = list(_audit(session, selection.tests, flags))
    note = baseline.conclude({path: audit.findings for path, audit in audits if not audit.skipped})
    new = [(path, replace(audit, findings=tuple(baseline.new_among(path, audit.findings)))) for path, audit in audits]
    summary = AuditSummary(tools, new)
    lines = report_lines(summary, flags.verbose, flags.all or flags.verbose or flags.fail_under is not None)
    _show([*lines, note] if isinstance(note, str) else list(lines), flags)
    if not flags.json:
        annotate(_annotations(summary))
    problems = [*selection.problems, *([note] if isinstance(note, Problem) else [])]
    return refuse(*problems, *_write_reports(summary, flags)) or _verdict(summary, flags.fail_under)


def _parser() -> argparse.ArgumentParser:
    parser = parser_of_tests("audit", "Find output that the checks of passing tests would let change unnoticed.")
    add = parser.add_argument
    add("--all", action="store_true", help="also report what may be meant, such as output that a test leaves unchecked")
    add_baseline_flags(parser)
    add("--fail-under", metavar="PERCENT", type=_percent, help="fail if a smaller share of the mutations is caught")
    add("--generated-only", action="store_true", help="pass over the tests whose checks are written by hand")
    add("--mutations", metavar="N", type=positive, default=20, help="how many for each output (default: %(default)s)")
    add("--seed", default="0", help="draws other mutations")
    add("--json", action="store_true", help="print the data, instead of the text")
    add("--html", metavar="FILE", type=page_file, help="write a page with each output's guarded lines coloured")
    add("-v", "--verbose", action="store_true", help="as --all, with every output, survivor and skipped test")
    return parser


def _percent(text: str) -> float:
    if not re.fullmatch(r"\d+(\.\d+)?%?", text) or float(text.rstrip("%")) > 100:
        raise argparse.ArgumentTypeError(f"expected a number from 0 to 100, not {text!r}")
    return float(text.rstrip("%"))


def _audit(session: Session, tests: Sequence[SuiteTest], flags: argparse.Namespace) -> Iterator[tuple[str, Audit]]:
    with_notes = flags.all or flags.verbose
    options = AuditOptions(flags.mutations, flags.seed, flags.generated_only, bool(flags.html), with_notes)
    screen = open_screen(len(tests), with_progress=False if flags.json else None)
    with screen, Scheduler(session, partial(_audit_test, options), tests, flags.workers) as scheduler:
        for test, result in scheduler.results_in_order():
            path = short_path(test.path)
            audit = Audit(skipped=result.reason, is_broken=True) if isinstance(result, Lost) else result
            screen.advance(path, failed=audit.is_broken)
            yield path, audit


def _audit_test(options: AuditOptions, test: SuiteTest, toolbox: Toolbox) -> Audit:
    return audit_test(test, toolbox, replace(options, languages=languages_of(test.path, test.suite.settings)))


def _show(lines: Sequence[str], flags: argparse.Namespace) -> None:
    if lines and not flags.json:
        with commands_suspended(sys.stdout, os.environ):
            print(*map(one_line, lines), sep="\n", flush=True)


def _annotations(summary: AuditSummary) -> Iterator[Annotation]:
    for finding in summary.findings:
        if finding.level != "note":
            yield as_annotation(finding, f"litcheck audit: {finding.rule}")


def _write_reports(summary: AuditSummary, flags: argparse.Namespace) -> Iterator[Problem]:
    if flags.json:
        sys.stdout.write(render_json(summary))
    if flags.html:
        from litcheck_harness.audit.as_page import render_page  # The template engine is slow to import.

        try:
            Path(flags.html).write_text(render_page(summary), encoding="utf-8")
        except OSError as error:
            yield Problem(error.strerror or str(error), flags.html)


def _verdict(summary: AuditSummary, fail_under: float | None) -> int:
    if not summary.audited and summary.broken:
        return refuse(Problem("no test passes, so there is nothing to audit; `litcheck run` shows why"))
    if not summary.audited and not all(audit.is_deselected for _, audit in summary.tests):
        return refuse(Problem("every test was skipped, so nothing was audited; -v says why"))
    score = summary.score()
    if fail_under is not None and (not score.mutations or 100 * score.caught < fail_under * score.mutations):
        refuse(Problem(f"mutations caught: {score}; --fail-under asks for {fail_under:g}%"))
        return FAILED
    return FAILED if any(finding.level == "error" for finding in summary.findings) else 0
