"""Gives each function of an edit its cause, its counts of instructions and its diff."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from litcheck_harness.causes.cause import FORM, Difference, cause_of, plainly
from litcheck_harness.causes.comparison import Comparison
from litcheck_harness.causes.diff import Hunk, hunks
from litcheck_harness.reading.checks import CheckLine
from litcheck_harness.reading.language import VARIABLE, Language
from litcheck_harness.reports.layout import counted
from litcheck_update.edits.edit import Change as EditedFunction
from litcheck_update.edits.edit import Edit
from litcheck_update.kinds.registry import KINDS
from litcheck_update.review.results import Change

WHOLE_FILE = "the file"
_CONTEXT = 2
_VARIABLE = re.compile(VARIABLE)
_SPELT_OUT = ("NOT", "DAG", "COUNT")
_NO_INSTRUCTION = re.compile(r"bb\.|\S*:(?:\s|$)")
"""A label, or a line such as `liveins:`."""


def changes_in(edit: Edit) -> list[Change]:
    path, language = edit.saved.path, KINDS[edit.kind]
    found = [change for function in edit.changes for change in _changes(path, function, language)]
    if found:
        return found
    diff = _diff(edit.saved.lines, edit.lines, hunks(edit.saved.lines, edit.lines)) or ("@only line ends change",)
    return [Change(path, WHOLE_FILE, WHOLE_FILE, 1, (), 0, 0, cause_of([FORM]), diff)]


def _changes(path: str, function: EditedFunction, language: Language) -> Iterator[Change]:
    targets: dict[tuple[Sequence[CheckLine], Sequence[CheckLine]], dict[str, None]] = defaultdict(dict)
    for checks in function.checks:
        targets[_without_prefixes(checks.old), _without_prefixes(checks.new)].update(dict.fromkeys(checks.targets))
    compared = {(old, new): Comparison(_lines(old), _lines(new), language) for old, new in targets}
    cause = cause_of(each for checks, comparison in compared.items() for each in _differences(*checks, comparison))
    name = function.function
    title = name if " " in name else language.sigil + name
    for (old, new), comparison in compared.items():
        sides = ((old, comparison.nameless_old), (new, comparison.nameless_new))
        before, after = (0 if _is_no_code(name) else _instructions(*side, language) for side in sides)
        diff = _compared_diff(comparison) or _raw_diff(old, new)
        yield Change(path, name, title, function.line, tuple(targets[old, new]), before, after, cause, diff)
    if not compared:
        yield Change(path, name, title, function.line, (), 0, 0, cause, ("@the same checks, under other prefixes",))


def _is_no_code(subject: str) -> bool:
    return subject.startswith("the ") and subject != "the output"


def _without_prefixes(checks: Sequence[CheckLine]) -> tuple[CheckLine, ...]:
    return tuple(CheckLine("", "", *check[2:]) for check in checks)


def _lines(checks: Sequence[CheckLine]) -> list[str]:
    """As the output has them: a `-SAME` check continues a line. The regex of a variable is left out."""
    lines: list[str] = []
    for check in checks:
        text = " ".join(check.text.split())
        if "[[" in text:
            text = _VARIABLE.sub(lambda found: found[0].partition(":")[0].removesuffix("]]") + "]]", text)
        if check.suffix == "SAME" and lines:
            lines[-1] += text if lines[-1].endswith("(") or text.startswith("(") else f" {text}"
        else:
            lines.append(f"{check.suffix}: {text}" if check.suffix in _SPELT_OUT else text)
    return lines


def _differences(old: Sequence[CheckLine], new: Sequence[CheckLine], comparison: Comparison) -> set[Difference]:
    if not old or not new:
        return {plainly("checks for the first time" if new else "no checks any more")}
    found = comparison.differences
    before, after = (Counter(check.suffix for check in side) for side in (old, new))
    # Where the output is the same, only an edit by hand makes a check free to skip lines.
    is_looser = all(each.is_noise for each in found) and after[""] > before[""]
    return found | {plainly("checks that may skip lines") if is_looser else FORM}


def _instructions(checks: Sequence[CheckLine], nameless: Sequence[str], language: Language) -> int:
    suffixes = [check.suffix for at, check in enumerate(checks) if check.suffix != "SAME" or not at]
    codes = (
        language.instruction(line).strip()
        for suffix, line in zip(suffixes, nameless, strict=True)
        if suffix not in ("LABEL", "NOT")
    )
    return sum(not _NO_INSTRUCTION.match(code) and bool(language.operation(code)) for code in codes)


def _compared_diff(comparison: Comparison) -> tuple[str, ...]:
    """Where something else differs, a line that only has other names is context, in its new spelling."""
    old, new = comparison.old, comparison.new
    if comparison.rewired or comparison.nameless_old == comparison.nameless_new:
        return _diff(old, new, hunks(old, new))
    places = hunks(comparison.nameless_old, comparison.nameless_new)
    gone, come = ({at for place in places for at in place[side]} for side in (0, 1))
    kept = (
        [line for at, line in enumerate(lines) if at not in changed] for lines, changed in ((old, gone), (new, come))
    )
    renamed = sum(before != after for before, after in zip(*kept, strict=True))
    return (*_diff(old, new, places), *([f"@and other names in {counted(renamed, 'line')}"] if renamed else []))


def _raw_diff(old_checks: Sequence[CheckLine], new_checks: Sequence[CheckLine]) -> tuple[str, ...]:
    old, new = ([f"{check.suffix}: {check.text}".lstrip(": ") for check in side] for side in (old_checks, new_checks))
    return _diff(old, new, hunks(old, new))


def _diff(old: Sequence[str], new: Sequence[str], places: Sequence[Hunk]) -> tuple[str, ...]:
    lines: list[str] = []
    done = 0
    for position, (gone, come) in enumerate(places):
        between = [f" {line}" for line in new[done : come.start]]
        if not position:
            between = between[-_CONTEXT:]
        elif len(between) > 2 * _CONTEXT + 1:
            between[_CONTEXT:-_CONTEXT] = ["@"]
        lines += [*between, *(f"-{old[at]}" for at in gone), *(f"+{new[at]}" for at in come)]
        done = come.stop
    return (*lines, *(f" {line}" for line in new[done : done + _CONTEXT] if places))
