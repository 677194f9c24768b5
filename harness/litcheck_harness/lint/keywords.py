"""Typos in lit's own directives. lit takes such a line for a comment."""

import re
from collections.abc import Iterator
from functools import lru_cache

from litcheck_harness.lint.comments import Comment
from litcheck_harness.lint.rule import Rule
from litcheck_harness.lint.spelling import is_command, is_sentence, one_edit_apart
from litcheck_harness.reports.diagnostic import Diagnostic, FixIt

_FEATURE = r"[!( ]*(?:[-+=.\w]|\{\{.+?\}\})++[) ]*"
_CONDITION = re.compile(rf"\*|{_FEATURE}(?:(?:,|&&|\|\|){_FEATURE})*+", re.ASCII)
_DEFINITION = re.compile(r"%\{[\w:-]+\} *=")
KEYWORDS = ("RUN", "REQUIRES", "UNSUPPORTED", "XFAIL", "DEFINE", "REDEFINE", "ALLOW_RETRIES")
_END = re.compile(rf"(?m)^(?!.*(?:{'|'.join(KEYWORDS)}):).*END\.[ \t]*$")
_RUN = re.compile(r"(?m)^[^\w\n]*+RUN:")


def keyword_typo(comment: Comment) -> Diagnostic | None:
    word, upper = comment.word, comment.word.upper()
    meant = _keyword_like(upper)
    if meant is None or not _could_follow(meant, comment.argument):
        return None
    if comment.is_documentation and word != upper:
        return None  # `/// Requires: x` and `/// Run: tool %s` are advice to the reader.
    # An enabled XFAIL or REQUIRES could hide a failure, so only RUN lines are fixed.
    if word == meant and not comment.has_colon:
        message = f"lit skips this line: a colon must follow '{word}' directly"
        fix = comment.with_colon(word) if word == "RUN" else None
        return Rule.MISSING_COLON.at(comment.line, message, fix)
    if word == meant or not comment.has_colon:
        return None
    rule = Rule.WRONG_CASE if upper == meant else Rule.MISSPELT_DIRECTIVE
    fix = FixIt(f"{word}:", "RUN:") if upper == "RUN" else None
    return rule.at(comment.line, f"lit skips this line: '{word}:' should be '{meant}:'", fix)


def run_lines_past_the_end(text: str) -> Iterator[Diagnostic]:
    """lit stops at any line that ends in `END.`, as a sentence about the BACKEND may."""
    # The parts of a file that is split may be tests themselves.
    if "END." not in text or "split-file" in text:
        return
    end = _END.search(text)
    if end and (run := _RUN.search(text, end.end())):
        end_line = text.count("\n", 0, end.start()) + 1
        run_line = text.count("\n", 0, run.start()) + 1
        message = f"lit stops reading at the 'END.' in line {end_line}, so this line is never run"
        yield Rule.DISABLED_RUN_LINE.at(run_line, message)


@lru_cache(maxsize=4096)
def _keyword_like(word: str) -> str | None:
    if re.fullmatch(r"ALLOW[-_]?RETR(?:Y|YS|IES)", word):
        return "ALLOW_RETRIES"
    if word in ("X-FAIL", "X_FAIL"):
        return "XFAIL"
    if word in KEYWORDS:
        return word
    for keyword in KEYWORDS:
        if _is_typo(word, keyword):
            return keyword
    return None


def _is_typo(word: str, keyword: str) -> bool:
    # XUN, RUNX and R-UN are how people switch a line off, and lit does find the RUN: in DONTRUN:.
    on_purpose = word.count("X") > keyword.count("X") or not word.isalpha() or keyword.endswith(word)
    return one_edit_apart(word, keyword) and not on_purpose and not word.endswith(keyword)


def _could_follow(keyword: str, text: str) -> bool:
    if keyword == "RUN":
        return is_command(text)
    if keyword == "ALLOW_RETRIES":
        return text.isdecimal()
    if keyword.endswith("DEFINE"):
        return _DEFINITION.match(text) is not None
    return _CONDITION.fullmatch(text) is not None and not text.endswith(".") and not is_sentence(text)
