"""`litcheck review`: what a change of the compiler did to the tests, by cause."""

import argparse
import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from litcheck.arguments import page_file, parser_of_tests
from litcheck.console import FAILED, command_session, print_any_text, refuse, warn
from litcheck_harness.execution.against import add_against_flag
from litcheck_harness.printable import visible
from litcheck_harness.problem import Problem
from litcheck_harness.reports.annotations import commands_suspended
from litcheck_harness.reports.commands import command_line
from litcheck_harness.reports.layout import Line, counted
from litcheck_harness.reports.screen import is_terminal, open_screen
from litcheck_harness.suite.options import suite_options
from litcheck_update.review.accepting import continued
from litcheck_update.review.as_json import as_json, merged
from litcheck_update.review.as_markdown import as_markdown
from litcheck_update.review.as_text import accepted_lines, error_lines, group_lines, summary_lines
from litcheck_update.review.diffs import underlined
from litcheck_update.review.interactive import choose
from litcheck_update.review.kept import KeptReview, file_for, files_of_this_folder, load, save
from litcheck_update.review.passes_text import unnoticed_diffs
from litcheck_update.review.results import ERRORS, NO_PASS, NOISE, UNNOTICED, Review


def main(arguments: Sequence[str]) -> int:
    parser = parser_of_tests(
        "review",
        "Tell what a change of the compiler did to the tests, by cause. Nothing is written unless a group "
        "is accepted. The exit status is 0 if nothing changed.",
    )
    parser.allow_abbrev = False
    _add_sources(parser)
    _add_views(parser)
    _add_old_build(parser)
    flags = parser.parse_intermixed_args(arguments)
    if (flags.accept or flags.interactive) and (flags.since or flags.merge):
        parser.error("to accept a group the tests must be run, so not with --since or --merge")
    if flags.accept and flags.html:
        parser.error("a page would be out of date once a group is accepted, so not --html with --accept")
    for name in {ERRORS, UNNOTICED, NO_PASS}.intersection(flags.accept):
        parser.error(f"{name} cannot be accepted")
    if flags.against and (flags.since or flags.merge):
        parser.error("to compare two builds the tests must be run, so not --against with --since or --merge")
    print_any_text()
    # The commands that a review offers must give the same review.
    again = _without(_add_views, arguments)
    if flags.merge:
        review = _merged(flags.test_paths)
        return refuse(review) if isinstance(review, Problem) else _present(review, flags)
    if flags.since:
        return _review_revision(flags, again)

    file = file_for(_request(flags))
    if flags.accept and not file.exists():
        file = _file_with(flags.accept) or file
    kept = load(file)
    if kept and _only_looks(flags, kept):
        print(visible(kept.banner))
        _say_when(kept, again)
        return _present(kept.review, flags, kept.banner)
    return _run_tests(flags, again, file, kept)


def _request(flags: argparse.Namespace) -> str:
    """All that says which tests and tools are meant, however it was spelt."""
    views = argparse.ArgumentParser()
    _add_views(views)
    ignored = {*vars(views.parse_args([])), "workers", "fail_on_growth"}
    settings = {name: value for name, value in vars(flags).items() if name not in ignored}
    settings["test_paths"] = sorted(map(os.path.realpath, flags.test_paths))
    return repr(sorted(settings.items()))


def _file_with(names: Sequence[str]) -> Path | None:
    """That of a review under other arguments, as when a group is accepted in only a part of the tests."""
    ids = [name for name in names if name != NOISE]
    for file in files_of_this_folder() if ids else ():
        if (kept := load(file)) and not kept.review.unknown(ids):
            return file
    return None


def _only_looks(flags: argparse.Namespace, kept: KeptReview) -> bool:
    """That nothing has changed is never said from memory."""
    is_empty = kept.review.is_clean and not kept.review.unnoticed
    if flags.json or flags.markdown or flags.interactive or is_empty:
        return False
    if flags.show:
        return True
    return bool(flags.all or flags.html) and not kept.edited_tests()


def _say_when(kept: KeptReview, arguments: Sequence[str]) -> None:
    made = datetime.fromisoformat(kept.review.made).astimezone()
    edited = kept.edited_tests()
    since = f", and {counted(len(edited), 'test')} changed since" if edited else ""
    when = f"this review was made at {made:%Y-%m-%d %H:%M:%S}{since}; for a new one: "
    _show([[("faint", when), ("command", command_line("review", *arguments))]])


def _review_revision(flags: argparse.Namespace, arguments: Sequence[str]) -> int:
    from litcheck.since import review_revision

    with command_session(replace(suite_options(flags), configured=False)) as session:
        review = review_revision(session, flags, arguments)
    return refuse(review) if isinstance(review, Problem) else _present(review, flags)


def _run_tests(flags: argparse.Namespace, arguments: Sequence[str], file: Path, kept: KeptReview | None) -> int:
    from litcheck.reviewer import Reviewer  # A look at a kept review need not wait for the updater to load.

    with command_session(suite_options(flags)) as session:
        reviewer = Reviewer(session, flags)
        if reviewer.problems:
            return refuse(*reviewer.problems)
        print(reviewer.banner, file=sys.stderr if flags.json or flags.markdown else sys.stdout, flush=True)
        if not (flags.accept and kept and not kept.review.is_clean):
            fresh = reviewer.review(arguments)
            kept = fresh._replace(review=continued(fresh.review, kept.review)) if kept else fresh
        names = flags.accept
        if not names:
            _keep(file, kept)
            status = _present(kept.review, flags, kept.banner)
            names = choose(kept.review, _show) if flags.interactive else []
            if not names:
                return status
        if problem := kept.review.unknown(names):
            return refuse(replace(problem, message=f"{problem.message}; nothing was accepted"))
        left, refusals = reviewer.accept(kept, names)
    _keep(file, left)
    _show(accepted_lines(kept.review, left.review, names, refusals))
    return FAILED if refusals else 0


def _keep(file: Path, kept: KeptReview) -> None:
    if problem := save(file, kept):
        warn(f"{problem.path}: {problem.message}")


def _present(review: Review, flags: argparse.Namespace, banner: str = "") -> int:
    if problem := review.unknown([name for name in flags.show if name not in (ERRORS, UNNOTICED)]):
        return refuse(problem)
    if flags.json:
        print(as_json(review))
    elif flags.markdown:
        sys.stdout.write(as_markdown(review))
    elif flags.show:
        for group in review.named(flags.show):
            _show([*group_lines(review, group), []])
        _show(error_lines(review) if ERRORS in flags.show else ())
        _show(unnoticed_diffs(review.unnoticed) if UNNOTICED in flags.show else ())
    else:
        _show(summary_lines(review, every_group=flags.all))
    if flags.html:
        from litcheck_update.review.as_page import as_page  # Jinja is slow to import.

        try:
            Path(flags.html).write_text(as_page(review, banner), "utf-8")
        except OSError as error:
            return refuse(Problem(f"cannot write the page: {error.strerror}", flags.html))
    if flags.fail_on_growth and review.unnoticed:
        return FAILED
    return 0 if review.is_clean else FAILED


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
    add("--since", metavar="REV", help="review the tests that changed in git since REV, or in A..B; needs no build")
    add("--merge", action="store_true", help="make one review of the PATHs, which hold the --json of each shard")


def _add_old_build(parser: argparse.ArgumentParser) -> None:
    add_against_flag(parser)
    parser.add_argument(
        "--fail-on-growth",
        action="store_true",
        help="with the old build, also fail if a function grew or gained registers where no check noticed",
    )


def _add_views(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("what to do with the review")
    add = group.add_mutually_exclusive_group().add_argument
    ids: dict[str, Any] = {"metavar": "ID", "type": _ids, "action": "extend", "default": []}
    add("--show", **ids, help=f"print the diffs of a group or a pass; or `{NOISE}`, `{ERRORS}` or `{UNNOTICED}`")
    add("--accept", **ids, help=f"write the new checks of a group, of a pass, or of all `{NOISE}`")
    add("--interactive", action="store_true", help="step through the groups, and accept those you choose")
    add("--all", action="store_true", help="list every group, however long the summary gets")
    add("--json", action="store_true", help="print the whole review as JSON")
    add("--markdown", action="store_true", help="print it for a pull request's comment or a job's summary")
    group.add_argument("--html", metavar="FILE", type=page_file, help="also write it as one self-contained page")


def _ids(text: str) -> list[str]:
    # The name of a pass may be that of a template, with ", " between its arguments.
    names = re.split(",(?! )", text)
    if not all(names):
        raise argparse.ArgumentTypeError(f"{text!r} is not the id of a group or a pass, as the summary gives it")
    return names
