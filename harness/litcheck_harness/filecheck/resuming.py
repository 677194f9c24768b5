"""Matching that goes on after a failure, to learn which of the other checks still hold. It gives no verdict."""

from collections.abc import Iterator, Sequence

from litcheck_harness.filecheck.check_file import CheckFile, Step
from litcheck_harness.filecheck.directives import DirectiveKind
from litcheck_harness.filecheck.matcher import _Matcher
from litcheck_harness.filecheck.result import FAILURES, MatchType, Result, Trace
from litcheck_harness.filecheck.source import Source, canonical

BOUND = (DirectiveKind.NEXT, DirectiveKind.SAME, DirectiveKind.EMPTY)
"""The directives that must match at a fixed distance from the match before them."""


def match_resuming(checks: CheckFile, text: bytes) -> Result:
    """The events of `match` with `Trace.MATCHES` if the checks pass. Otherwise it skips what a failure takes with it.

    A label that is not found takes its checks with it. Any other check takes the `-NEXT` lines that follow it, and
    the `-NOT` lines after those, whose range has no known start:

        CHECK:      a      matches
        CHECK-NEXT: b      fails
        CHECK-NEXT: c      is skipped
        CHECK-NOT:  d      is skipped
        CHECK:      e      is searched for after a
    """
    source = Source("<stdin>", canonical(text, checks.options.strict_whitespace))
    matcher = _ResumingMatcher(checks, source.text, Trace.MATCHES)
    matcher.run()
    return Result(source, matcher.events)


class _ResumingMatcher(_Matcher):
    def run(self) -> None:
        steps, at, is_found = [], 0, True
        for directive, pattern, unordered in self._checks.steps:
            if directive.kind is DirectiveKind.LABEL:
                span = self._searcher.find(directive, pattern, at, len(self._text))
                if not is_found:
                    unordered = ()
                is_found = span is not None
                if span:
                    at = span[1]
                else:
                    self._record(MatchType.NOT_FOUND, directive, pattern, (at, len(self._text)))
            if is_found:
                steps.append((directive, pattern, unordered))
        self._checks = self._checks._replace(steps=steps)
        super().run()

    def _match_block(self, steps: Sequence[Step], at: int, end: int, is_first: bool) -> None:
        has_failed = False
        for chain in _chains(steps):
            if has_failed:
                directive, pattern, unordered = chain[0]
                chain[0] = directive, pattern, [check for check in unordered if check[0].kind is DirectiveKind.DAG]
            known = len(self.events)
            super()._match_block(chain, at, end, is_first)
            is_first = True  # Variables go out of scope only at a label.
            events = self.events[known:]
            misplaced = {event.directive.line for event in events if event.outcome is MatchType.WRONG_LINE}
            has_failed = any(event.outcome in FAILURES for event in events)
            for event in events:
                if event.outcome is MatchType.MATCHED and event.directive.line not in misplaced:
                    at = max(at, event.end)


def _chains(steps: Sequence[Step]) -> Iterator[list[Step]]:
    chain: list[Step] = []
    for step in steps:
        if chain and step[0].kind not in BOUND:
            yield chain
            chain = []
        chain.append(step)
    if chain:
        yield chain
