"""Rewrites the comment of a diagnostic that was reworded, and adds one for a diagnostic that is new."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from litcheck_harness.mending.expected.comments import (
    Expectation,
    expectations_on,
    mlir_target,
    reworded,
    with_comment,
    with_offset,
)
from litcheck_harness.mending.expected.verifier import Mismatch, VerifierReport
from litcheck_harness.mending.results import Obstacle
from litcheck_harness.mending.sharing import prefixes_of

Locate = Callable[[str], int | None]
"""For the name of a file in a report, the number of lines of the test before it. None if it is not in the test."""

_SAYS_IT_IS_FINE = re.compile(
    r"(?i)(?://|/\*).*\b(?:ok(?:ay)?|fine|valid|well-formed|no[- ](?:error|warning|warn|diag\w*)s?|"
    r"(?:not|n't|never) (?:\w+ )?(?:warn|diagnos|complain|error)\w*)\b"
)
_TOOL_IS_LOST = re.compile(r"file not found|too many errors|unknown (?:target|argument|warning option)")
_MLIR_SPLIT = re.compile(r"\s*// -----")


class _NewDiagnostic(NamedTuple):
    at: int
    severity: str
    text: str
    times: int


@dataclass
class ExpectedMend:
    candidates: list[list[str]] = field(default_factory=list)
    """New texts of the test, the best first. Only the tools can say which holds: `#if` hides comments from some."""
    obstacles: list[Obstacle] = field(default_factory=list)


def mend_expectations(lines: Sequence[str], reports: Sequence[VerifierReport], locate: Locate) -> ExpectedMend:
    """`reports` are those of all the RUN lines, whether they fail or not."""
    mender = _Mender(lines, reports, locate)
    for number, report in enumerate(reports):
        mender.hear(number, report)
    if mender.obstacles:
        return ExpectedMend([], list(dict.fromkeys(mender.obstacles)))
    candidates = []
    for is_shared in (True, False):
        text = mender.text(is_shared)
        if text and text not in candidates:
            candidates.append(text)
    if not candidates:
        line = min((at for at, _ in mender.rewritten), default=0) + 1
        reason = "the RUN lines that share this comment now differ, and have no prefixes that tell them apart"
        return ExpectedMend([], [Obstacle(line, reason)])
    return ExpectedMend(candidates)


class _Mender:
    def __init__(self, lines: Sequence[str], reports: Sequence[VerifierReport], locate: Locate) -> None:
        self._lines, self._reports, self._locate = lines, reports, locate
        self._is_mlir = any(report.is_mlir for report in reports)
        self._on_line = {at: found for at in range(len(lines)) if (found := expectations_on(lines, at, self._is_mlir))}
        self._splits = [at for at, line in enumerate(lines) if self._is_mlir and _MLIR_SPLIT.match(line)]
        self._expecting = {(self._piece(each.at), each.prefix, each.severity) for each in self._all()}
        self._users: dict[str, set[int]] = defaultdict(set)
        self.rewritten: dict[tuple[int, int], tuple[Expectation, dict[int, str]]] = {}
        """By line and column: the new text that each verifier needs."""
        self._added: dict[_NewDiagnostic, set[int]] = defaultdict(set)
        self.obstacles: list[Obstacle] = []

    def hear(self, number: int, report: VerifierReport) -> None:
        for prefix in report.prefixes:
            self._users[prefix].add(number)
        self.obstacles += [Obstacle(None, f"the tool says: {said}") for said in report.others[:1]]
        unexpected: dict[int | None, list[Mismatch]] = defaultdict(list)
        for mismatch in report.unexpected:
            unexpected[self._line_of(mismatch.file, mismatch.line)].append(mismatch)
        for missing, times in Counter(report.missing).items():
            self._reword(number, report, missing, times, unexpected)
        for at, mismatches in unexpected.items():
            for (severity, text), count in Counter(each[:2] for each in mismatches).items():
                if at is None:
                    self.obstacles.append(Obstacle(None, f"there is a new {severity} outside the test: {text}"))
                elif reason := self._reason_not_to_add(report, at, severity, text):
                    self.obstacles.append(Obstacle(at + 1, reason))
                else:
                    self._added[_NewDiagnostic(at, severity, text, count)].add(number)

    def _reword(
        self,
        number: int,
        report: VerifierReport,
        missing: Mismatch,
        times: int,
        unexpected: Mapping[int | None, list[Mismatch]],
    ) -> None:
        """Takes from `unexpected` the diagnostics that the comments then stand for."""
        at = self._line_of(missing.comment_file, missing.comment_line)
        comments = [each for each in self._on_line.get(-1 if at is None else at, []) if _is(each, missing, report)]
        if at is None or not comments:
            line = None if at is None else at + 1
            self.obstacles.append(Obstacle(line, f"this {missing.severity} is no longer given: {missing.text}"))
            return
        if report.is_mlir:
            pools = [unexpected[mlir_target(self._lines, comments[0])]]
        else:
            target = self._line_of(missing.file, missing.line)
            pools = list(unexpected.values()) if missing.line is None else [unexpected[target]]
        for comment in comments[-times:]:
            given = [each for pool in pools for each in pool if each.severity == missing.severity]
            text = _best_text(comment, given)
            if isinstance(text, Obstacle):
                self.obstacles.append(text)
                continue
            self.rewritten.setdefault((at, comment.head.start()), (comment, {}))[1][number] = text
            left = float("inf") if report.is_mlir else comment.most
            for pool in pools:
                for each in list(pool):
                    fit = reworded(comment, each.text) if each.severity == missing.severity else None
                    if left and fit and fit[1] == text:
                        pool.remove(each)
                        left -= 1

    def _reason_not_to_add(self, report: VerifierReport, at: int, severity: str, text: str) -> str | None:
        if _TOOL_IS_LOST.search(text):
            return f"the tool cannot do its work: {text}"
        expected = {
            kind
            for kind in ("error", "warning", "remark")
            if any((self._piece(at), prefix, kind) in self._expecting for prefix in report.prefixes)
        }
        comment = self._lines[at]
        for each in self._on_line.get(at, []):
            comment = comment.replace(each.text, "")
        if not expected or _SAYS_IT_IS_FINE.search(comment):
            return f"the test says that this is accepted in silence, and there is a new {severity}: {text}"
        if severity == "error" and "error" not in expected:
            return f"this compiled, and now has an error: {text}"
        return None

    def text(self, is_shared: bool) -> list[str] | None:
        """With `is_shared`, a verifier that has not complained of a comment is taken not to read it."""
        lines = list(self._lines)
        for (at, start), (comment, texts) in sorted(self.rewritten.items(), reverse=True):
            parties: dict[str, set[int]] = defaultdict(set)
            for number in sorted(texts if is_shared else self._users[comment.prefix]):
                parties[texts.get(number, comment.text)].add(number)
            spelt = []
            for text, party in parties.items():
                prefixes = [comment.prefix] if len(parties) == 1 else prefixes_of(party, self._users, comment.prefix)
                if prefixes is None:
                    return None
                spelt += [comment.spelt(prefix, text) for prefix in prefixes]
            lines[at] = lines[at][:start] + " ".join(spelt) + lines[at][comment.end :]
        return self._with_mlir_comments(lines) if self._is_mlir else self._with_clang_comments(lines)

    def _with_clang_comments(self, lines: list[str]) -> list[str]:
        in_block = all("//" not in self._lines[at] for at in self._on_line)
        for new, party in self._added.items():
            common = self._reports[min(party)].prefixes[0]
            count = f" {new.times}" if new.times > 1 else ""
            for prefix in prefixes_of(party, self._users, common) or [common]:
                expectation = f"{prefix}-{new.severity}{count} {{{{{_quotable(new.text)}}}}}"
                lines[new.at] = with_comment(lines[new.at], expectation, in_block)
        return lines

    def _with_mlir_comments(self, lines: list[str]) -> list[str]:
        """Each on a line of its own above its operation, so each `@+1` that reaches across it grows."""
        places = sorted(new.at for new in self._added)
        for comment in self._all():
            if comment.offset and places:
                between = bisect_right(places, comment.at + comment.offset) - bisect_right(places, comment.at)
                lines[comment.at] = with_offset(comment, lines[comment.at], comment.offset + between)
        says_below = any(comment.head["place"] == "below" for comment in self._all())
        above: Counter[int] = Counter()
        for new in sorted(self._added, reverse=True):
            above[new.at] += 1
            indent = self._lines[new.at].removesuffix(self._lines[new.at].lstrip())
            place = "below" if says_below else f"+{above[new.at]}"
            lines.insert(new.at, f"{indent}// expected-{new.severity} @{place} {{{{{new.text}}}}}")
        return lines

    def _all(self) -> Iterator[Expectation]:
        for found in self._on_line.values():
            yield from found

    def _piece(self, at: int) -> int:
        """Each piece of a file that MLIR splits is a test of its own."""
        return bisect_right(self._splits, at)

    def _line_of(self, file: str, line: int | None) -> int | None:
        before = self._locate(file)
        if before is None or not line or before + line > len(self._lines):
            return None
        return before + line - 1


def _is(comment: Expectation, missing: Mismatch, report: VerifierReport) -> bool:
    is_read = comment.prefix in report.prefixes and comment.severity == missing.severity
    return is_read and (report.is_mlir or comment.text.strip() == missing.text.strip())


def _best_text(comment: Expectation, given: Sequence[Mismatch]) -> str | Obstacle:
    fits = [reworded(comment, text) for text in dict.fromkeys(each.text for each in given)]
    costs = sorted({fit for fit in fits if fit and not isinstance(fit, Obstacle)})
    if not costs:
        doubts = [fit for fit in fits if isinstance(fit, Obstacle)]
        return doubts[0] if doubts else Obstacle(comment.at + 1, f"this {comment.severity} is no longer given")
    if len(costs) > 1 and costs[0][0] == costs[1][0]:
        return Obstacle(comment.at + 1, "it fits two of the diagnostics equally well")
    return costs[0][1]


def _quotable(text: str) -> str:
    """As much of a message as clang's braces and a comment can hold."""
    return max(re.split(r"\{\{+|\}\}+|\*/|\\n", text), key=len).lstrip("{").rstrip("}")
