"""The ways in which the new checks of a test ask less than the old ones.

This goes by the text alone, and errs towards reporting. Take one FileCheck command:

    CHECK: add i32 %a, 1        CHECK: add i32 {{.*}}       loosened: its literal text is a part of the old
    CHECK-NOT: mul                                          deleted
    CHECK-NEXT: ret i32 %b      CHECK-NEXT: ret i64 %b      changed: shown, and not called weaker
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from litcheck_harness.causes.diff import distance, file_hunks
from litcheck_harness.causes.difference import Difference
from litcheck_harness.reading.checks import CheckReader
from litcheck_harness.reading.language import VARIABLE
from litcheck_update.review.weakened_runs import Weakening, weaker

_PATTERN = re.compile(rf"\{{\{{.*?\}}\}}+|{VARIABLE}|\[\[#.*?\]\]")
_ANYTHING = re.compile(r"(?<![\\%])\.[*+]|\|")
_USE = re.compile(r"\[\[[#$]?(\w+)\]\]")
_DEFINITION = re.compile(r"\[\[(\w+):%\.\*\]\]")
_EXPECTED = re.compile(r"(?<![\w-])[\w-]+?-(?:error|warning|note|remark)(?:-re)?(?:\s*@\S+)?[\s\d+-]*\{\{.*")
_DISTANCE = re.compile(r"\s*@\S+")
_STRICTNESS = {"DAG": 0, "": 1, "LABEL": 2, "NEXT": 2, "SAME": 2, "EMPTY": 2}
_GENERATED = ("", "LABEL", "NEXT", "SAME", "EMPTY")
_DIAGNOSTIC = "expected"
_NARROWED = "a -NOT check moved or narrowed"
_MOST_CANDIDATES = 50


class WrittenCheck(NamedTuple):
    line: int
    suffix: str
    """With the number of a `COUNT`."""
    text: str
    spelt: str

    @property
    def key(self) -> tuple[str, str]:
        return self.suffix, self.text


def checks_under(prefixes: Collection[str], lines: Sequence[str]) -> list[WrittenCheck]:
    reader = CheckReader(prefixes)
    checks = []
    for number, line in enumerate(lines, 1):
        if check := reader.read(line) or reader.check_on(line):
            count = re.search(r"-(COUNT-\d+)", line) if check.suffix == "COUNT" else None
            suffix = count[1] if count else check.suffix
            text = " ".join(check.text.split())
            if check.literal:
                text = text.replace("{{", r"\{\{").replace("[[", r"\[\[")  # They are no patterns here.
            checks.append(WrittenCheck(number, suffix, text, line.strip()))
    return checks


def expected_diagnostics(lines: Sequence[str]) -> list[WrittenCheck]:
    """The comments that `-verify` and `--verify-diagnostics` read."""
    checks = []
    for number, line in enumerate(lines, 1):
        if "{{" in line and (found := _EXPECTED.search(line)):
            checks.append(WrittenCheck(number, _DIAGNOSTIC, _DISTANCE.sub("", found[0]).strip(), found[0].strip()))
    return checks


def in_checks(old: Sequence[WrittenCheck], new: Sequence[WrittenCheck], is_generated: bool) -> Iterator[Weakening]:
    """In a generated test, checks come and go with the output. Only what no generator does is reported of those."""
    places = file_hunks([check.key for check in old], [check.key for check in new])
    arrived = Counter(new[at].key for place in places for at in place.come)
    rebound = _definitions(new) - _definitions(old)
    for gone, come in places:
        candidates = [new[at] for at in come]
        for check in (old[at] for at in gone):
            if check.suffix != "NOT" and arrived[check.key]:
                arrived[check.key] -= 1
                if not is_generated:
                    yield Weakening(check.line, (Difference("a hand-written check moved"),), (f" {check.spelt}",))
                continue
            successor = _successor(check, candidates[:_MOST_CANDIDATES])
            if successor:
                candidates.remove(successor)
            if is_generated and check.suffix in _GENERATED:
                is_loosened = successor and _is_loosened_by_hand(check, successor, rebound)
                difference = weaker("a check loosened") if is_loosened else None
            else:
                difference = _difference(check, successor)
            if difference:
                diff = (f"-{check.spelt}", f"+{successor.spelt}") if successor else (f"-{check.spelt}",)
                yield Weakening((successor or check).line, (difference,), diff)


def in_added_checks(
    old: Sequence[WrittenCheck], new: Sequence[WrittenCheck], forbidden: Collection[str]
) -> Iterator[Weakening]:
    """A `-NOT` holds only between the matches around it, and `--implicit-check-not` only outside all matches."""
    for gone, come in file_hunks([check.key for check in old], [check.key for check in new]):
        added = new[come.start : come.stop]
        if len(come) <= len(gone) or any(check.suffix == "NOT" for check in added):
            continue
        # A label starts the checks of a new function, which the -NOT above was never about.
        above = [] if added[0].suffix == "LABEL" else new[max(come.start - 1, 0) : come.start]
        for neighbour in (*above, *new[come.stop : come.stop + 1]):
            if neighbour.suffix == "NOT":
                in_order = sorted([neighbour, *added])
                diff = tuple(f"{' ' if check is neighbour else '+'}{check.spelt}" for check in in_order)
                yield Weakening(added[0].line, (weaker(_NARROWED),), diff)
        for check in added:
            if any(pattern in check.text for pattern in forbidden):
                difference = weaker("a new check allows what --implicit-check-not forbade")
                yield Weakening(check.line, (difference,), (f"+{check.spelt}",))


def _successor(check: WrittenCheck, candidates: Sequence[WrittenCheck]) -> WrittenCheck | None:
    alike = [each for each in candidates if (each.suffix == "NOT") == (check.suffix == "NOT")]
    if not alike:
        return None
    return min(alike, key=lambda each: distance(check.text, each.text))


def _difference(old: WrittenCheck, new: WrittenCheck | None) -> Difference:
    if not new:
        if old.suffix == _DIAGNOSTIC:
            return weaker("an expected diagnostic deleted")
        return weaker("a -NOT check deleted" if old.suffix == "NOT" else "a check deleted")
    if old.suffix == "NOT":
        # The more a -NOT matches, the more it forbids.
        if not _matches_more(old.text, new.text):
            return weaker(_NARROWED)
    elif _is_freer(old.suffix, new.suffix) or _matches_more(old.text, new.text):
        return weaker("a check loosened")
    return Difference("a hand-written check changed")


def _definitions(checks: Sequence[WrittenCheck]) -> Counter[str]:
    return Counter(name for check in checks for name in _DEFINITION.findall(check.text))


def _is_loosened_by_hand(old: WrittenCheck, new: WrittenCheck, rebound: Collection[str]) -> bool:
    """`rebound` has the variables that the test defines more often than it did."""
    for name in _USE.findall(old.text):
        if name in rebound and f"[[{name}:" in new.text and _matches_more(old.text, new.text):
            return True
    if old.text == new.text:
        return _is_freer(old.suffix, new.suffix) and not old.text.endswith(":")
    return new.text.count("{{.*}}") > old.text.count("{{.*}}") and _matches_more(old.text, new.text)


def _is_freer(old: str, new: str) -> bool:
    if old.startswith("COUNT"):
        return not new.startswith("COUNT") or int(new.partition("-")[2]) < int(old.partition("-")[2])
    return _STRICTNESS.get(new, 1) < _STRICTNESS.get(old, 1)


def _matches_more(old: str, new: str) -> bool:
    """Whether the new text is the old one with parts left out, or with patterns in their place."""
    if old.startswith(_DIAGNOSTIC):
        old, new = (text.replace("{{", " ", 1).removesuffix("}}") for text in (old, new))
    old_literal, new_pieces = "\0".join(_PATTERN.split(old)), _PATTERN.split(new)
    offset = 0
    for piece in new_pieces:
        offset = old_literal.find(piece.strip(), offset)
        if offset < 0:
            return False
        offset += len(piece.strip())
    if len("".join(new_pieces)) < len(old_literal.replace("\0", "")):
        return True
    if len(_USE.findall(new)) < len(_USE.findall(old)):
        return True
    return len(_ANYTHING.findall(new)) > len(_ANYTHING.findall(old))
