"""The rules, and what they report."""

from dataclasses import dataclass
from enum import StrEnum


class Rule(StrEnum):
    MISSPELT_DIRECTIVE = "misspelt-directive"
    WRONG_CASE = "wrong-case"
    MISSING_COLON = "missing-colon"
    UNUSED_PREFIX = "unused-prefix"
    DISABLED_RUN_LINE = "disabled-run-line"
    SKIPPED_FILECHECK = "skipped-filecheck"
    REGEX_ESCAPE = "regex-escape"
    REGEX_OUTSIDE_BRACES = "regex-outside-braces"
    MISSPELT_FEATURE = "misspelt-feature"
    NOT_PORTABLE = "not-portable"
    UNREADABLE_TEST = "unreadable-test"


@dataclass(frozen=True, order=True)
class Finding:
    line: int
    rule: Rule
    message: str
