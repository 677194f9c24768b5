"""A test's REQUIRES, UNSUPPORTED and XFAIL lines with their places, which lit's own parse leaves out."""

from collections.abc import Collection, Iterator

from litcheck_harness.lit_adapter.shell_internals import parseIntegratedTestScriptCommands
from litcheck_harness.suite.test import SuiteTest

CONDITIONS = ("REQUIRES:", "UNSUPPORTED:", "XFAIL:")


def conditions_of(test: SuiteTest, wanted: Collection[str] = CONDITIONS) -> Iterator[tuple[int, str, str]]:
    """Each as its line, its keyword and its text. For a test whose directives lit can parse."""
    for line, keyword, text in directives_in(test.path):
        if keyword in wanted:
            yield line, keyword[:-1], text


def directives_in(path: str) -> Iterator[tuple[int, str, str]]:
    """All that lit heeds in a file, each as its line, its keyword with the colon, and its text."""
    keywords = (*CONDITIONS, "RUN:", "DEFINE:", "REDEFINE:", "ALLOW_RETRIES:", "END.")
    for line, keyword, text in parseIntegratedTestScriptCommands(path, keywords):
        if keyword != "END.":
            yield line, keyword, text
        elif not text.strip():
            return


def misplaced_star(test: SuiteTest) -> str | None:
    """lit parses a `*` in any condition, and fails on it later, without saying where."""
    for line, keyword, text in conditions_of(test, ("REQUIRES:", "UNSUPPORTED:")):
        if "*" in map(str.strip, text.split(",")):
            return f"{keyword} at line {line}: * is a condition only for XFAIL; `true` always holds"
    return None
