"""What becomes of hand-written checks when a test is generated.

Those that the generated ones make redundant may go. The others are kept where they can be, and named where they cannot.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from litcheck_harness.filecheck import Arguments, CheckFile, Trace, match, parse_checks
from litcheck_harness.reading.checks import CheckReader
from litcheck_harness.reading.note import find_note
from litcheck_update.kinds.llvm.names import section_checked_by
from litcheck_update.recordings.state import Place, State
from litcheck_update.testfile.saved import encode

_UNPADDED = re.compile(r"[^:]*: ?\S")

_OutputLine = tuple[Place, int]


def without_superseded(before: State, generated: State, own: CheckReader) -> list[str]:
    """The old text, less each check that matches only what generated checks match, and the `-NOT`s next to those."""
    guarded = set().union(*_matches(generated).values())
    superseded = {number for number, lines in _matches(before).items() if lines <= guarded}
    kept = []
    for is_check, run in groupby(enumerate(before.lines, 1), key=lambda entry: own.read(entry[1]) is not None):
        checks = list(run)
        is_replaced = is_check and any(number in superseded for number, _ in checks)
        kept += [line for n, line in checks if not (is_replaced and (n in superseded or "-NOT:" in line))]
    return kept


def orphans(before: State, after: State) -> Iterator[str]:
    """Hand-written checks that are gone, and forbade something or matched output that no check matches now."""
    own = CheckReader(before.seen.prefixes)
    was_generated, remaining = find_note(before.lines), {line.strip() for line in after.lines}
    suspects = {}
    for number, line in enumerate(before.lines, 1):
        if line.strip() not in remaining and (check := own.read(line)) and check.suffix != "LABEL":
            looks_generated = check.suffix or not _UNPADDED.match(line) or section_checked_by(check.text)
            if not was_generated or not looks_generated:
                suspects[number] = check
    matched = _matches(before) if suspects else {}
    guarded = set().union(*_matches(after).values()) if suspects else set()
    for number, check in suspects.items():
        if check.suffix == "NOT" or not matched.get(number, set()) <= guarded:
            yield before.lines[number - 1].strip()


def _matches(state: State) -> dict[int, set[_OutputLine]]:
    """From the line of each check to the lines of output that it matches."""
    content = encode("\n".join(state.lines) + "\n")
    found: defaultdict[int, set[_OutputLine]] = defaultdict(set)
    for place, checked in state.commands.items():
        if isinstance(checked.arguments, Arguments):
            checks = parse_checks(content, checked.arguments.options, "")
            if isinstance(checks, CheckFile):
                result = match(checks, checked.call.input, Trace.MATCHES)
                for event in (event for event in result.matches if event.end > event.start):
                    found[event.directive.line].add((place, result.input.line(event.end - 1)))
    return found
