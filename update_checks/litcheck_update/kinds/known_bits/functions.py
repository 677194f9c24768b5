"""Finds the functions in what GlobalISel's value tracking prints."""

import re
from collections.abc import Iterator

from litcheck_harness.reading.language import Extent

_FUNCTION = re.compile(r"^name: *@(.+)\n((?:[ \t]*%\S+\s+(?:KnownBits|FPClasses):.*(?:\n|\Z))*)", re.MULTILINE)


def extents(output: str) -> Iterator[Extent]:
    for found in _FUNCTION.finditer(output):
        yield Extent(found[1].strip('"'), found.start(), found.start(2), found.end(), found.end())
