"""Gives each function of a patch its differences, its counts of instructions and its diff."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from litcheck_harness.causes.comparison import differences_of
from litcheck_harness.causes.difference import Difference
from litcheck_harness.causes.listing import CodeLine, read_listings
from litcheck_harness.noise.prover import Prover
from litcheck_harness.reading.checks import CheckLine
from litcheck_harness.reading.language import Language
from litcheck_update.patch import FunctionChange, Patch
from litcheck_update.review.check_diff import CheckedText, checked_texts, diff_of_checks
from litcheck_update.review.results import Change

WHOLE_FILE = "the file"
SAME_CHECKS = Difference("the same checks, laid out otherwise", is_noise=True)
PROVED = Difference("proved to compute the same, with other names or in another order", is_noise=True)
_NO_CHECK_CHANGES = Difference("the file changes, but none of its checks")
_OTHER_FORM = Difference("a check has another suffix, or its variables other names or patterns")
_VARIABLE_NAME = re.compile(r"(?<=\[\[)\$?\w+")
_NO_INSTRUCTION = re.compile(r"bb\.|\S*:(?:\s|$)")
"""A label, or a line such as `liveins:`."""

_Checks = tuple[CheckLine, ...]


def changes_in(patch: Patch) -> list[Change]:
    """Of a generated test. There is at least one."""
    return function_changes(patch, Prover(patch.kind.name, patch.lines)) or [whole_file_change(patch)]


def function_changes(patch: Patch, prover: Prover | None) -> list[Change]:
    found: list[Change] = []
    for function in patch.changes:
        found += _changes(patch.saved.path, function, patch.kind, prover)
    return found


def whole_file_change(patch: Patch, differences: Sequence[Difference] = ()) -> Change:
    old, new = ([CheckedText("", line, line) for line in lines] for lines in (patch.saved.lines, patch.lines))
    diff = diff_of_checks(old, new) or ("@only line ends change",)
    named = tuple(differences) or (_NO_CHECK_CHANGES,)
    return Change(patch.saved.path, WHOLE_FILE, WHOLE_FILE, patch.first_line, (), 0, 0, named, diff, _digest(diff))


def _changes(path: str, function: FunctionChange, language: Language, prover: Prover | None) -> Iterator[Change]:
    name = function.function
    title = name if " " in name else language.sigil + name
    blank = Change(path, name, title, function.line, (), 0, 0, (SAME_CHECKS,), ("@the same checks, other prefixes",))
    targets: dict[tuple[_Checks, _Checks], dict[str, None]] = defaultdict(dict)
    for checks in function.checks:
        targets[_without_prefixes(checks.old), _without_prefixes(checks.new)].update(dict.fromkeys(checks.targets))
    for (old, new), names in targets.items():
        yield compared(blank._replace(targets=tuple(names)), old, new, language, prover)
    if not targets:
        yield blank


def compared(
    change: Change, old_checks: _Checks, new_checks: _Checks, language: Language, prover: Prover | None = None
) -> Change:
    """The change, with all that follows from its old and new checks filled in. Only a `prover` finds noise."""
    old, new = checked_texts(old_checks), checked_texts(new_checks)
    old_lines, new_lines = read_listings([text.short for text in old], [text.short for text in new], language)
    if not (old and new) and change.function != "the metadata":
        differences: tuple[Difference, ...] = (
            Difference("checks for the first time" if new else "no checks any more"),
        )
    elif old == new:
        differences = (SAME_CHECKS,)
    elif (
        prover and _could_be_noise(old_lines, new_lines) and prover.prove(change.function, old_checks, new_checks).holds
    ):
        differences = (PROVED,)
    else:
        differences = differences_of(old_lines, new_lines) or (_OTHER_FORM,)
    is_code = change.function == "the output" or not change.function.startswith("the ")
    return change._replace(
        before=_instructions(old, old_lines, language) if is_code else 0,
        after=_instructions(new, new_lines, language) if is_code else 0,
        differences=differences,
        diff=diff_of_checks(old, new) or ("@only white space changes",),
        fingerprint=_digest([*change.targets, _with_numbered_variables(old), _with_numbered_variables(new)]),
    )


def _could_be_noise(old: Sequence[CodeLine], new: Sequence[CodeLine]) -> bool:
    """This only spares the prover the many changes that it would turn down."""
    return Counter(line.operation for line in old if line.role == "instruction") == Counter(
        line.operation for line in new if line.role == "instruction"
    )


def _without_prefixes(checks: Sequence[CheckLine]) -> _Checks:
    return tuple(CheckLine("", "", *check[2:]) for check in checks)


def _instructions(texts: Sequence[CheckedText], lines: Sequence[CodeLine], language: Language) -> int:
    count = 0
    for text, line in zip(texts, lines, strict=True):
        code = language.instruction(line.nameless).strip()
        if text.suffix not in ("LABEL", "NOT") and not _NO_INSTRUCTION.match(code) and language.operation(code):
            count += 1
    return count


def _with_numbered_variables(texts: Sequence[CheckedText]) -> str:
    """The names that a function shares with others depend on which of those have been accepted."""
    numbers: dict[str, int] = {}
    joined = "\n".join(f"{text.suffix}:{text.full}" for text in texts)
    return _VARIABLE_NAME.sub(lambda name: str(numbers.setdefault(name[0], len(numbers))), joined)


def _digest(texts: Sequence[str]) -> str:
    return hashlib.sha256(ascii(texts).encode()).hexdigest()[:32]
