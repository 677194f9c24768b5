"""Well-formed directives under a prefix that no RUN line gives to FileCheck."""

import re
from collections.abc import Iterable, Iterator, Sequence
from string import digits

from litcheck_harness.lint.comments import Comment, LintedText, split_suffix
from litcheck_harness.lint.directive_typos import is_switched_off
from litcheck_harness.lint.rule import Rule
from litcheck_harness.lint.spelling import has_filecheck_syntax, is_code, is_command, is_sentence, typo_for
from litcheck_harness.reports.diagnostic import Diagnostic
from litcheck_harness.shell.checkers import prefixes_named_in

_HEADINGS = re.compile(
    r"NOTES?|NB|BUG|HACK|WARNING|IMPORTANT|UTC_ARGS|SPDX-.*|PR\d*|URL|SEE|REF|TESTS?\d*|CASE\d*|EXAMPLE|TBD|BEFORE|AFTER"
    r"|RUN|REQUIRES|UNSUPPORTED|XFAIL|DEFINE|REDEFINE|ALLOW_RETRIES"
)
_CHECKER_CALL = re.compile(r"\| *FileCheck\b|-check-prefix")


def unused_prefixes(comments: Iterable[Comment], source: LintedText) -> Iterator[Diagnostic]:
    """One finding for each prefix, at its first line."""
    groups: dict[str, list[Comment]] = {}
    disabled: dict[str, int] = {}
    for comment in comments:
        if _CHECKER_CALL.search(comment.rest):
            for prefix in prefixes_named_in(comment.rest) or ["CHECK"]:
                disabled.setdefault(prefix, comment.line)
        elif _may_be_a_check(comment, source):
            groups.setdefault(split_suffix(comment.word)[0], []).append(comment)
    for prefix, group in groups.items():
        if prefix in source.prefixes or not (prefix in disabled or _are_checks(prefix, group, source)):
            continue
        lines = "this line is" if len(group) == 1 else f"its {len(group)} lines are"
        if prefix in disabled:
            message = f"only the disabled RUN line at line {disabled[prefix]} uses the prefix '{prefix}'"
            yield Rule.DISABLED_RUN_LINE.at(group[0].line, f"{message}, so {lines} never checked")
        else:
            message = f"no RUN line uses the prefix '{prefix}', so {lines} never checked"
            yield Rule.UNUSED_PREFIX.at(group[0].line, message + _hint(prefix, source))


def _may_be_a_check(comment: Comment, source: LintedText) -> bool:
    if not comment.has_colon or is_switched_off(comment.word, source.prefixes) or is_command(comment.argument):
        return False
    return not (comment.is_documentation and is_sentence(comment.argument))


def _are_checks(prefix: str, group: Sequence[Comment], source: LintedText) -> bool:
    """As opposed to notes that start with a word and a colon."""
    if prefix in source.suffixed_prefixes or prefix == "CHECK":
        return True
    if not prefix.isupper() or _HEADINGS.fullmatch(prefix):
        return False
    if not prefix.startswith(("CHECK-", "CHECK_")) and all(_is_prose(comment, source) for comment in group):
        return False
    if any(has_filecheck_syntax(comment.argument) for comment in group):
        return True
    if all(is_sentence(comment.argument) for comment in group):
        return False
    if prefix.startswith(("CHECK-", "CHECK_")):
        return True
    if len(prefix) < 2 or not all(comment.has_leader for comment in group):
        return False
    if any(prefix.rstrip(digits) == known.rstrip(digits) for known in source.prefixes):
        return True  # GFX8 beside GFX9.
    return any(is_code(comment.argument) and source.has_check_near(comment.line) for comment in group)


def _is_prose(comment: Comment, source: LintedText) -> bool:
    """By where it stands: in documentation, or in the middle of a sentence."""
    if comment.is_documentation:
        return True
    return source.continues_prose(comment.line) and not has_filecheck_syntax(comment.argument)


def _hint(prefix: str, source: LintedText) -> str:
    if not source.prefixes:
        return "; no RUN line calls FileCheck"
    meant = typo_for(prefix, source.prefixes)
    return f"; did you mean '{meant}'?" if meant else ""
