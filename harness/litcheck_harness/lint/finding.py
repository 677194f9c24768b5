"""The rules, and what they report."""

from dataclasses import dataclass, field
from enum import StrEnum


class Rule(StrEnum):
    MISSPELT_DIRECTIVE = "misspelt-directive"
    WRONG_CASE = "wrong-case"
    MISSING_COLON = "missing-colon"
    UNUSED_PREFIX = "unused-prefix"
    DISABLED_RUN_LINE = "disabled-run-line"
    UNREAD_CHECKS = "unread-checks"
    PREFIX_IS_DIRECTIVE = "prefix-is-directive"
    UNCOLLECTED_TEST = "uncollected-test"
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
    repair: tuple[str, str] | None = field(default=None, compare=False)
    """Some text of the line, and the one thing that it can have been meant as."""
    subject: str = ""
    """The text of the line."""

    @property
    def identity(self) -> str:
        return f"{self.rule}: {self.subject}"
