"""A test's REQUIRES, UNSUPPORTED and XFAIL lines with their places, which lit's own parse leaves out."""

from collections.abc import Iterator

from lit import TestRunner

from litcheck_harness.suite.test import SuiteTest

CONDITIONS = ("REQUIRES:", "UNSUPPORTED:", "XFAIL:")


def conditions_of(test: SuiteTest) -> Iterator[tuple[int, str, str]]:
    """Each as its line, its keyword and its text. For a test whose script could be read."""
    # The other keywords are looked for too, since one of them hides a condition later on its line.
    keywords = (*CONDITIONS, "RUN:", "DEFINE:", "REDEFINE:", "ALLOW_RETRIES:", "END.")
    for line, keyword, text in TestRunner.parseIntegratedTestScriptCommands(test.path, keywords):
        if keyword == "END." and not text.strip():
            return
        if keyword in CONDITIONS:
            yield line, keyword[:-1], text
