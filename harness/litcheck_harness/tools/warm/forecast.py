"""What the list of tests says about the tools that a run will still need. Only speed depends on this guess."""

import heapq
import os
import re
from collections import Counter
from collections.abc import Sequence

from litcheck_harness.tools.warm.recipe import read_start

TESTS_FORESEEN = 100
"""Only the last of a run are read. With more left, a tool that two tests have used is all but sure to be used again."""
TESTS_TO_PAY_FOR_A_SERVER = 4
_BYTES_OF_A_TEST = 1 << 14
_RUN_LINE = re.compile(rb"RUN:(.*)")
_WORD = re.compile(rb"(?<=%)[a-zA-Z]+|[\w.+-]+")  # `%clang_cc1` counts as `clang`.


class Forecast:
    def __init__(self, tests: Sequence[str]) -> None:
        """`tests` are paths, in the order of the run."""
        self._words = [_words_of_run_lines(path) for path in tests[-TESTS_FORESEEN:]]

    def servers_that_pay(self, tool: str, tests_ahead: float) -> int:
        """Each call in a test takes another server. So if five tests call a tool 1, 2, 2, 3 and 9 times, two pay."""
        first = int(max(len(self._words) - tests_ahead, 0))
        name = os.fsencode(tool)
        calls = heapq.nlargest(TESTS_TO_PAY_FOR_A_SERVER, (words.get(name, 0) for words in self._words[first:]))
        return calls[-1] if len(calls) == TESTS_TO_PAY_FOR_A_SERVER else 0


def _words_of_run_lines(path: str) -> Counter[bytes]:
    """As they are written: to apply lit's substitutions would cost more than the forecast saves."""
    lines = _RUN_LINE.findall(read_start(path, _BYTES_OF_A_TEST))
    return Counter(_WORD.findall(b" ".join(lines)))
