"""Which function each check is about."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from litcheck_harness.filecheck import CheckFile
from litcheck_harness.filecheck.source import as_text
from litcheck_harness.reading.checks import CheckReader
from litcheck_harness.reading.functions import Outline
from litcheck_harness.reading.language import Language


class Subjects(NamedTuple):
    outline: Outline
    """Of the output."""
    language: Language
    by_line: Mapping[int, str | None]
    """Lines of the test count from 1."""

    def function_for(self, check_line: int, output_line: int) -> str | None:
        """That of the check's label or place in the test, or else the one in which the search began."""
        name = self.by_line.get(check_line)
        if name not in self.outline.names:
            function = self.outline.at(output_line - 1)
            name = function.name if function else None
        return name and self.language.sigil + name


def read_subjects(checks: CheckFile, output: bytes, languages: Sequence[Language]) -> Subjects:
    """`output` is as the tool printed it: FileCheck's copy has lost the tabs by which assembly is known."""
    test = as_text(checks.source.text)
    outline = Outline(as_text(output).replace("\r\n", "\n"), languages, Outline(test, languages).names)
    language = outline.all[0].language if outline.all else languages[0]
    reader = CheckReader(checks.options.prefixes, test.partition("RUN:")[0].rpartition("\n")[2].strip())
    subjects = language.checks_by_function(test.split("\n"), reader, outline.names)
    return Subjects(outline, language, {at + 1: subject for at, _, subject in subjects})
