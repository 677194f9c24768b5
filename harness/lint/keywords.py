"""Slips in lit's own directives. lit takes such a line for a comment."""

import re
from functools import lru_cache

from harness.lint.finding import Finding, Rule
from harness.lint.source import Remark
from harness.lint.spelling import is_command, is_sentence, one_slip_apart

_FEATURE = r"[!( ]*(?:[-+=.\w]|\{\{.+?\}\})++[) ]*"
_CONDITION = re.compile(rf"\*|{_FEATURE}(?:(?:,|&&|\|\|){_FEATURE})*+", re.ASCII)
_DEFINITION = re.compile(r"%\{[\w:-]+\} *=")
_KEYWORDS = ("RUN", "REQUIRES", "UNSUPPORTED", "XFAIL", "DEFINE", "REDEFINE")


def keyword_slip(remark: Remark) -> Finding | None:
    word, upper = remark.word, remark.word.upper()
    meant = _keyword_like(upper)
    if meant is None or not _could_follow(meant, remark.argument):
        return None
    if word == meant and not remark.has_colon:
        return Finding(remark.line, Rule.MISSING_COLON, f"lit skips this line: a colon must follow '{word}' directly")
    if word == meant or not remark.has_colon:
        return None
    rule = Rule.WRONG_CASE if upper == meant else Rule.MISSPELT_DIRECTIVE
    return Finding(remark.line, rule, f"lit skips this line: '{word}:' should be '{meant}:'")


@lru_cache(maxsize=4096)
def _keyword_like(word: str) -> str | None:
    return word if word in _KEYWORDS else next((keyword for keyword in _KEYWORDS if _is_slip(word, keyword)), None)


def _is_slip(word: str, keyword: str) -> bool:
    # XUN, RUNX and R-UN are how people switch a line off, and lit does find the RUN: in DONTRUN:.
    on_purpose = word.count("X") > keyword.count("X") or not word.isalpha() or keyword.endswith(word)
    return one_slip_apart(word, keyword) and not on_purpose and not word.endswith(keyword)


def _could_follow(keyword: str, text: str) -> bool:
    if keyword == "RUN":
        return is_command(text)
    if keyword.endswith("DEFINE"):
        return _DEFINITION.match(text) is not None
    return _CONDITION.fullmatch(text) is not None and not text.endswith(".") and not is_sentence(text)
