"""One attempt at a test's new text, and what it leaves unchecked."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from litcheck_update.drafting.coverage import SECTIONS, Coverage, checks
from litcheck_update.drafting.task import Care, Draft, Run
from litcheck_update.drafting.writer import Writer
from litcheck_update.testfile import note
from litcheck_update.testfile.check_lines import OwnChecks

_NAMES_SHOWN = 5


@dataclass(frozen=True)
class Candidate:
    writer: Writer
    draft: Draft
    lines: Sequence[str]

    @cached_property
    def gaps(self) -> dict[Run, list[str]]:
        """For each run, what it prints that the new text does not check."""
        unchecked = self.draft.unchecked.items()
        gaps = {run: [name for name in names if not checks(self._coverage, run, name)] for run, names in unchecked}
        return {run: names for run, names in gaps.items() if names}

    @cached_property
    def losses(self) -> dict[Run, list[str]]:
        """The gaps that must not be."""
        lost = {run: [name for name in names if self.writer.is_owed(run, name)] for run, names in self.gaps.items()}
        return {run: names for run, names in lost.items() if names}

    def warnings(self) -> Iterator[str]:
        writer, source = self.writer, self.writer.task.source
        yield from (*source.warnings, *self.draft.warnings)
        partial = source.options.function or not all(options.enabled for options in source.options_at)
        for run, names in self.gaps.items():
            if own := [name for name in names if name in writer.fillable or name in SECTIONS]:
                yield gap_warning(run, own)
            if not partial and (made := [name for name in names if name not in own]):
                yield f"RUN at line {run.line} does not check {listed(made)}; --include-generated-funcs would"
        for run in writer.task.runs:
            if not writer.printed_by[run] and not _present(run.prefixes, self.draft.lines, source.sign):
                yield f"RUN at line {run.line} checks nothing, since it prints no function of this kind"
        if not writer.task.runs:
            yield "no RUN line gives FileCheck output of this kind, so no checks were generated"

    def hand_written_removed(self) -> list[str]:
        kept = {line.strip() for line in self.lines} if self.draft.dropped else ()
        return [line.strip() for line in self.draft.dropped if line.strip() not in kept]

    def removals(self) -> Iterator[str]:
        """Of the checks of functions that are gone."""
        writer = self.writer
        for run, printed in writer.printed_by.items():
            absent = sorted(set(writer.fillable).difference(printed))
            if gone := [name for name in absent if writer.is_owed(run, name, fill_gaps=False)]:
                yield f"RUN at line {run.line} no longer prints {listed(gone)}, so those checks were removed"

    @cached_property
    def _coverage(self) -> Coverage:
        return self.writer.coverage(self.draft.lines)


def gap_warning(run: Run, names: Sequence[str]) -> str:
    return f"RUN at line {run.line} does not check {listed(names)}; --fill-gaps adds the checks"


def listed(names: Sequence[str]) -> str:
    rest = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {rest} more" if rest > 0 else "")


def write_candidate(writer: Writer, kind: str, others: Sequence[Run]) -> Candidate:
    """`others` are the runs whose checks are not this writer's. Raises CannotWrite."""
    draft, task = writer.draft(), writer.task
    source, unused = task.source, set()
    if kind != "mir" and source.final_options.list_unused_prefixes:
        unused = set(task.prefixes - draft.used_prefixes)
    if task.care > Care.UPSTREAM:
        unused -= _used_after_all(unused, writer, draft)
        unused |= _demanded([*others, *(task.runs if kind == "mir" else ())], draft.lines, source.sign)
    trailer = note.write_trailer(source.sign, unused)
    if trailer and kind == "mir" and any(note.TRAILER in line for line in draft.lines):
        trailer = trailer[1:]
    return Candidate(writer, draft, [*source.heading, *draft.lines, *trailer])


def _used_after_all(unlabelled: set[str], writer: Writer, draft: Draft) -> set[str]:
    """LLVM's scripts list every prefix that they wrote no label for. A test that has that list keeps to it."""
    source = writer.task.source
    if source.options.function or writer.task.repairs:
        return _present(unlabelled, draft.lines, source.sign)
    with_globals = {prefix for prefix in unlabelled - source.listed_as_unused if writer.written.get(prefix)}
    if source.is_new or not with_globals:
        return with_globals
    before = writer.coverage(source.lines)
    return {prefix for prefix in with_globals if prefix in before and set(before[prefix]) <= set(SECTIONS)}


def _present(prefixes: Collection[str], lines: Sequence[str], sign: str) -> set[str]:
    own = OwnChecks(prefixes, sign, every_spelling=True)
    return {check.prefix for check in map(own.read, lines) if check} if prefixes else set()


def _demanded(runs: Sequence[Run], lines: Sequence[str], sign: str) -> set[str]:
    """FileCheck rejects a prefix with no check. A run with no check at all is left to fail."""
    strict = [run for run in runs if len(run.prefixes) > 1 and not run.has_flag("allow-unused-prefixes")]
    present = _present({prefix for run in strict for prefix in run.prefixes}, lines, sign)
    return {prefix for run in strict if present & set(run.prefixes) for prefix in run.prefixes} - present
