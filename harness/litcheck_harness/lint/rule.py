"""The names of lint's rules. docs/lint.md says what each finds."""

from enum import StrEnum

from litcheck_harness.reports.diagnostic import Diagnostic, FixIt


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
    IGNORED_PIPE = "ignored-pipe"
    REGEX_ESCAPE = "regex-escape"
    REGEX_OUTSIDE_BRACES = "regex-outside-braces"
    EMPTY_CAPTURE = "empty-capture"
    MISSPELT_FEATURE = "misspelt-feature"
    NOT_PORTABLE = "not-portable"
    UNREADABLE_TEST = "unreadable-test"

    def at(self, line: int, message: str, fix: FixIt | None = None) -> Diagnostic:
        """A rule sees only a text, so its caller fills in the path."""
        return Diagnostic("", line, message, rule=self, fix=fix)
