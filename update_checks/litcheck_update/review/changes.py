"""Gives each function of a patch its differences, its counts of instructions and its diff."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from litcheck_harness.causes.comparison import differences_of
from litcheck_harness.causes.difference import Difference
from litcheck_harness.causes.listing import CodeLine, read_listings
from litcheck_harness.noise.prover import Prover
from litcheck_harness.reading.checks import CheckLine
from litcheck_harness.reading.language import Language
from litcheck_update.patch import FunctionChange, Patch
from litcheck_update.review.check_diff import CheckedText, checked_texts, diff_of_checks
from litcheck_update.review.kept_names import with_true_names
from litcheck_update.review.results import Change

WHOLE_FILE = "the file"
SAME_CHECKS = Difference("the same checks, laid out otherwise", is_noise=True)
PROVED = Difference("proved to compute the same, with other names or in another order", is_noise=True)
_NO_CHECK_CHANGES = Difference("the file changes, but none of its checks")
_OTHER_FORM = Difference("a check has another suffix, or its variables other names or patterns")
_OTHER_BINDING = Difference("an operand may be another argument or block than before")
_LOCAL_VARIABLE = re.compile(r"\[\[(\w+):%\.\*\]\]")
_VARIABLE_NAME = re.compile(r"(?<=\[\[)\$?\w+")
_NO_INSTRUCTION = re.compile(r"bb\.|\S*:(?:\s|$)")
"""A label, or a line such as `liveins:`."""

_Checks = tuple[CheckLine, ...]
_Prefixes = tuple[str, ...]
_Printed = dict[tuple[_Prefixes, str], str]
"""The text of each function in the output of each FileCheck command."""


def changes_in(patch: Patch, outputs: Mapping[_Prefixes, str] | None = None) -> list[Change]:
    """Of a generated test. There is at least one. `outputs` are those that the new checks were made from."""
    printed: _Printed = {}
    if outputs and patch.kind.name in ("ir", "clang"):
        for prefixes, output in outputs.items():
            for extent in patch.kind.find_functions(output, ()):
                printed[prefixes, extent.name] = output[extent.start : extent.end]
    return function_changes(patch, Prover(patch.kind.name, patch.lines), printed) or [whole_file_change(patch)]


def function_changes(patch: Patch, prover: Prover | None, printed: _Printed | None = None) -> list[Change]:
    found: list[Change] = []
    for function in patch.changes:
        found += _changes(patch, function, prover, printed or {})
    return found


def whole_file_change(patch: Patch, differences: Sequence[Difference] = ()) -> Change:
    old, new = ([CheckedText("", line, line) for line in lines] for lines in (patch.saved.lines, patch.lines))
    diff = diff_of_checks(old, new) or ("@only line ends change",)
    named = tuple(differences) or (_NO_CHECK_CHANGES,)
    return Change(patch.saved.path, WHOLE_FILE, WHOLE_FILE, patch.first_line, (), 0, 0, named, diff, _digest(diff))


def _changes(patch: Patch, function: FunctionChange, prover: Prover | None, printed: _Printed) -> Iterator[Change]:
    name, path, language = function.function, patch.saved.path, patch.kind
    title = name if " " in name else language.sigil + name
    blank = Change(path, name, title, function.line, (), 0, 0, (SAME_CHECKS,), ("@the same checks, other prefixes",))
    targets: dict[tuple[_Checks, _Checks], dict[str, None]] = defaultdict(dict)
    misnamed: dict[_Checks, _Checks] = {}
    for checks in function.checks:
        old, new = _without_prefixes(checks.old), _without_prefixes(checks.new)
        targets[old, new].update(dict.fromkeys(checks.targets))
        if text := printed.get((checks.prefixes, name)):
            renamed = with_true_names(new, text.splitlines(), language)
            if old and renamed != new:
                misnamed[new] = renamed
    for (old, new), names in targets.items():
        change = compared(blank._replace(targets=tuple(names)), old, new, language, prover)
        if new in misnamed:
            differences = (*(each for each in change.differences if not each.is_noise), _OTHER_BINDING)
            diff = diff_of_checks(checked_texts(old), checked_texts(misnamed[new]))
            change = change._replace(differences=differences, diff=diff or change.diff)
        yield change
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
    """The names that a function shares with others depend on which of those have been accepted.

    Its own stay: in older versions of the checks only a name tells which argument or block is meant.
    """
    joined = "\n".join(f"{text.suffix}:{text.full}" for text in texts)
    spelt = {name: name for name in _LOCAL_VARIABLE.findall(joined)}
    return _VARIABLE_NAME.sub(lambda name: spelt.setdefault(name[0], str(len(spelt))), joined)


def _digest(texts: Sequence[str]) -> str:
    return hashlib.sha256(ascii(texts).encode()).hexdigest()[:32]
