"""The RUN lines as they are on other machines, where a `%if` takes its other side."""

import re
from collections.abc import Iterator, Sequence

from litcheck_harness.shell.checkers import prefixes_named_in
from litcheck_harness.suite.script import CONDITION, RunLine, Script, read_stand_in
from litcheck_harness.suite.test import SuiteTest

_CHECKER = re.compile(r"(?<![\w-])(?:FileCheck|filecheck)(?![\w-])")


def other_branches(test: SuiteTest, script: Script, path: str) -> Iterator[RunLine]:
    """Those that call FileCheck. Each condition is turned alone, and then all together for the sake of nested ones."""
    conditions = dict.fromkeys(found[1] for line in script.lines for found in CONDITION.finditer(line.written))
    turns = [{condition: holds} for condition in conditions for holds in (True, False)]
    turns += [dict.fromkeys(conditions, holds) for holds in (True, False)] if len(conditions) > 1 else []
    known = {(line.line, line.text) for line in script.lines}
    for turn in turns:
        other = read_stand_in(test, path, turn)
        for line in other.lines if isinstance(other, Script) else ():
            if line.prefixes and (line.line, line.text) not in known:
                known.add((line.line, line.text))
                yield line


def written_ordinal(line: RunLine, prefixes: Sequence[str], ordinal: int) -> int:
    """Among the FileCheck commands as the test spells them, of which a `%if` may have left some out."""
    spelt = _CHECKER.split(line.written)[1:] if "%if" in line.written else []
    fitting = (at for at, text in enumerate(spelt) if (prefixes_named_in(text) or ["CHECK"]) == list(prefixes))
    return next((at for at in fitting if at >= ordinal), ordinal)
