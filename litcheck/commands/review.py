"""`litcheck review`: what a change of the compiler did to the generated tests, by cause."""

import argparse
import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from litcheck.arguments import page_file, parser_of_tests
from litcheck.console import FAILED, command_session, refuse
from litcheck.reviewer import Reviewer, review_revision
from litcheck_harness.problem import Problem
from litcheck_harness.reports.annotations import commands_suspended
from litcheck_harness.reports.layout import Line
from litcheck_harness.reports.screen import is_terminal, open_screen
from litcheck_harness.suite.options import suite_options
from litcheck_update.review.as_json import as_json, merged
from litcheck_update.review.as_markdown import as_markdown
from litcheck_update.review.as_text import accepted_lines, error_lines, group_lines, summary_lines
from litcheck_update.review.diffs import underlined
from litcheck_update.review.interactive import choose
from litcheck_update.review.results import ERRORS, ID_LENGTH, NOISE, Review


def main(arguments: Sequence[str]) -> int:
    parser = parser_of_tests(
        "review",
        "Tell what a change of the compiler did to the generated tests, by cause. Nothing is written unless a group "
        "is accepted. The exit status is 0 if nothing changed.",
    )
    parser.allow_abbrev = False
    _add_sources(parser)
    _add_views(parser)
    flags = parser.parse_intermixed_args(arguments)
    if (flags.accept or flags.interactive) and (flags.since or flags.merge):
        parser.error("to accept a group the tests must be run, so not with --since or --merge")
    if flags.accept and flags.html:
        parser.error("a page would be out of date once a group is accepted, so not --html with --accept")
    if ERRORS in flags.accept:
        parser.error("errors cannot be accepted")
    # The commands that a review offers must give the same review.
    again = _without(_add_views, arguments)
    with command_session(replace(suite_options(flags), configured=not flags.since)) as session:
        if flags.merge or flags.since:
            review = _merged(flags.test_paths) if flags.merge else review_revision(session, flags, again)
            return refuse(review) if isinstance(review, Problem) else _present(review, flags)
        reviewer = Reviewer(session, flags, again)
        if reviewer.selection.problems:
            return refuse(*reviewer.selection.problems)
        print(reviewer.banner, file=sys.stderr if flags.json or flags.markdown else sys.stdout, flush=True)
        review = reviewer.review(flags.accept)
        if flags.accept:
            return _accept(reviewer, review, flags.accept)
        status = _present(review, flags, reviewer.banner)
        if flags.interactive and (chosen := choose(review.groups, _show)):
            return _accept(reviewer, reviewer.review(chosen, among=review), chosen)
        return status


def _present(review: Review, flags: argparse.Namespace, banner: str = "") -> int:
    if problem := review.unknown([name for name in flags.show if name != ERRORS]):
        return refuse(problem)
    if flags.json or flags.markdown:
        sys.stdout.write(f"{as_json(review)}\n" if flags.json else as_markdown(review))
    elif flags.show:
        for group in review.named(flags.show):
            _show([*group_lines(group), []])
        _show(error_lines(review) if ERRORS in flags.show else ())
    else:
        _show(summary_lines(review, every_group=flags.all))
    if flags.html:
        from litcheck_update.review.as_page import as_page  # Jinja is slow to import.

        try:
            Path(flags.html).write_text(as_page(review, banner), "utf-8")
        except OSError as error:
            return refuse(Problem(f"cannot write the page: {error.strerror}", flags.html))
    return 0 if review.is_clean else FAILED


def _accept(reviewer: Reviewer, review: Review, names: Sequence[str]) -> int:
    if problem := review.unknown(names):
        return refuse(replace(problem, message=f"{problem.message}; nothing was accepted"))
    refusals = reviewer.write_accepted()
    _show(accepted_lines(review, names, refusals))
    return FAILED if refusals else 0


def _show(lines: Iterable[Line]) -> None:
    with commands_suspended(sys.stdout, os.environ):
        open_screen(0, with_progress=False).print_lines(lines if is_terminal() else underlined(lines))


def _merged(paths: Sequence[str]) -> Review | Problem:
    review = merged(paths)
    return review if isinstance(review, Problem) else replace(review, arguments=_without(_add_shards, review.arguments))


def _without(add_flags: Callable[[argparse.ArgumentParser], None], arguments: Sequence[str]) -> list[str]:
    parser = argparse.ArgumentParser(prog="litcheck review", add_help=False, allow_abbrev=False)
    add_flags(parser)
    return parser.parse_known_args(arguments)[1]


def _add_shards(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--num-shards")
    parser.add_argument("--run-shard")


def _add_sources(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("in place of running the tests").add_mutually_exclusive_group().add_argument
    add("--since", metavar="REV", help="review the checks that changed since this git revision; needs no build")
    add("--merge", action="store_true", help="make one review of the PATHs, which hold the --json of each shard")


def _add_views(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("what to do with the review")
    add = group.add_mutually_exclusive_group().add_argument
    ids: dict[str, Any] = {"metavar": "ID", "type": _ids, "action": "extend", "default": []}
    add("--show", **ids, help=f"print the diffs of a group, the smallest first; or `{NOISE}`, or `{ERRORS}`")
    add("--accept", **ids, help=f"write the new checks of a group, or of all `{NOISE}`")
    add("--interactive", action="store_true", help="step through the groups, and accept those you choose")
    add("--all", action="store_true", help="list every group, however long the summary gets")
    add("--json", action="store_true", help="print the whole review as JSON")
    add("--markdown", action="store_true", help="print it for a pull request's comment or a job's summary")
    group.add_argument("--html", metavar="FILE", type=page_file, help="also write it as one self-contained page")


def _ids(text: str) -> list[str]:
    names = text.split(",")
    if not all(re.fullmatch(rf"[0-9a-f]{{{ID_LENGTH},}}|{NOISE}|{ERRORS}", name) for name in names):
        raise argparse.ArgumentTypeError(f"{text!r} is not the id of a group, as the summary gives it")
    return names
