"""Slips in lit's own directives. lit takes such a line for a comment."""

import re
from collections.abc import Iterator
from functools import lru_cache

from litcheck_harness.lint.finding import Finding, Rule
from litcheck_harness.lint.source import Remark
from litcheck_harness.lint.spelling import is_command, is_sentence, one_slip_apart

_FEATURE = r"[!( ]*(?:[-+=.\w]|\{\{.+?\}\})++[) ]*"
_CONDITION = re.compile(rf"\*|{_FEATURE}(?:(?:,|&&|\|\|){_FEATURE})*+", re.ASCII)
_DEFINITION = re.compile(r"%\{[\w:-]+\} *=")
KEYWORDS = ("RUN", "REQUIRES", "UNSUPPORTED", "XFAIL", "DEFINE", "REDEFINE", "ALLOW_RETRIES")
_END = re.compile(rf"(?m)^(?!.*(?:{'|'.join(KEYWORDS)}):).*END\.[ \t]*$")
_RUN = re.compile(r"(?m)^[^\w\n]*+RUN:")


def keyword_slip(remark: Remark) -> Finding | None:
    word, upper = remark.word, remark.word.upper()
    meant = _keyword_like(upper)
    if meant is None or not _could_follow(meant, remark.argument):
        return None
    # A revived XFAIL or REQUIRES could hide a failure, so only RUN lines are repaired.
    if word == meant and not remark.has_colon:
        message = f"lit skips this line: a colon must follow '{word}' directly"
        return Finding(remark.line, Rule.MISSING_COLON, message, remark.with_colon(word) if word == "RUN" else None)
    if word == meant or not remark.has_colon:
        return None
    rule = Rule.WRONG_CASE if upper == meant else Rule.MISSPELT_DIRECTIVE
    repair = (f"{word}:", "RUN:") if upper == "RUN" else None
    return Finding(remark.line, rule, f"lit skips this line: '{word}:' should be '{meant}:'", repair)


def run_lines_past_the_end(text: str) -> Iterator[Finding]:
    """lit stops at any line that ends in `END.`, as a sentence about the BACKEND may."""
    end = _END.search(text) if "END." in text else None
    # The parts of a file that is split may be tests themselves.
    if end and "split-file" not in text and (run := _RUN.search(text, end.end())):
        end_line, run_line = (text.count("\n", 0, found.start()) + 1 for found in (end, run))
        message = f"lit stops reading at the 'END.' in line {end_line}, so this line is never run"
        yield Finding(run_line, Rule.DISABLED_RUN_LINE, message)


@lru_cache(maxsize=4096)
def _keyword_like(word: str) -> str | None:
    if re.fullmatch(r"ALLOW[-_]?RETR(?:Y|YS|IES)", word):
        return "ALLOW_RETRIES"
    if word in ("X-FAIL", "X_FAIL"):
        return "XFAIL"
    return word if word in KEYWORDS else next((keyword for keyword in KEYWORDS if _is_slip(word, keyword)), None)


def _is_slip(word: str, keyword: str) -> bool:
    # XUN, RUNX and R-UN are how people switch a line off, and lit does find the RUN: in DONTRUN:.
    on_purpose = word.count("X") > keyword.count("X") or not word.isalpha() or keyword.endswith(word)
    return one_slip_apart(word, keyword) and not on_purpose and not word.endswith(keyword)


def _could_follow(keyword: str, text: str) -> bool:
    if keyword == "RUN":
        return is_command(text)
    if keyword == "ALLOW_RETRIES":
        return text.isdecimal()
    if keyword.endswith("DEFINE"):
        return _DEFINITION.match(text) is not None
    return _CONDITION.fullmatch(text) is not None and not text.endswith(".") and not is_sentence(text)
