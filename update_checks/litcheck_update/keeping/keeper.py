"""Puts the hand-written checks of a test into a candidate. One goes only if the new checks imply it, or by force."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import NamedTuple

from litcheck_harness.filecheck import DirectiveKind, Event
from litcheck_update.edits.code import Text
from litcheck_update.generators.candidate import Candidate
from litcheck_update.keeping.homes import Homes, OldCheck, Place
from litcheck_update.keeping.matches import Matches, Span
from litcheck_update.recordings.bench import Checked
from litcheck_update.testfile.trailer import listed_prefix

_MOST_ROUNDS = 8
_LINE_VARIABLE = re.compile(r"\[\[#?([^]]*)@LINE")
_LINE_END = "{{$}}"
_CANNOT_STAY = "it asks more than the new checks do, and cannot stand beside them"


@dataclass(frozen=True)
class Kept:
    lines: Sequence[str]
    """The whole new text."""
    dropped: Sequence[str] = ()
    """Checks that were given up by force, or as stale in a test that had no NOTE line."""


class Clash(NamedTuple):
    """A hand-written check that cannot stay."""

    line: int
    """In the old text, from 0."""
    reason: str
    command: Checked


class _Woven(NamedTuple):
    lines: list[str]
    origins: dict[int, OldCheck]
    matchable: list[str]
    """The same lines, with `@LINE` as it was when the output was recorded."""


def keep(
    candidate: Candidate, old: Text, new: Text, commands: Sequence[Checked], *, is_generated: bool, force: bool
) -> Kept | Clash:
    read = partial(Homes, candidate, old, new, is_generated=is_generated)
    homes = read()
    if not (broken := _Keeper(homes, commands).broken_binding()):
        return _keep(read, homes, commands, force)
    if not force:
        return broken
    kept = _keep(partial(read, loosened=True), read(loosened=True), commands, force)
    loosened = [old.lines[at].strip() for at in sorted(set(homes.bindings.values()))]
    return kept if isinstance(kept, Clash) else replace(kept, dropped=[*loosened, *kept.dropped])


def _keep(read: Callable[..., Homes], homes: Homes, commands: Sequence[Checked], force: bool) -> Kept | Clash:
    result = _Keeper(homes, commands).result(force=False)
    if not isinstance(result, list):
        return result
    for other, stale in _other_readings(read, homes, result):
        if isinstance(kept := _Keeper(other, commands).result(force=False), Kept):
            return replace(kept, dropped=[homes.old.lines[at].strip() for at in stale])
    result = _Keeper(homes, commands).result(force=True) if force else result
    return result[0] if isinstance(result, list) else result


def _other_readings(
    read: Callable[..., Homes], first: Homes, clashes: Sequence[Clash]
) -> Iterator[tuple[Homes, Sequence[int]]]:
    """Of who wrote what, each with the lines that it gives up as stale."""
    if first.old_blocks:
        subjects = {first.subject_near(clash.line) for clash in clashes}
        # A function that was checked by hand may begin as a generated block does.
        yield read(demoted=subjects), ()
        yield read(patched=subjects), ()
    if not first.is_generated:
        failing = sorted({clash.line for clash in clashes if clash.reason != _CANNOT_STAY})
        if (unmarked := read(failing=failing)).old_blocks:
            yield unmarked, failing


class _Keeper:
    def __init__(self, homes: Homes, commands: Sequence[Checked]) -> None:
        self._homes, self._candidate = homes, homes.candidate
        prefixes = self._candidate.task.prefixes
        self._commands = [c for c in commands if not c.call.negated and not prefixes.isdisjoint(c.run.prefixes)]

    def result(self, *, force: bool) -> Kept | list[Clash]:
        wanted = sorted([*self._homes.old_checks(), *self._doubtful()], key=lambda check: check.at)
        checks = wanted
        for round_ in range(_MOST_ROUNDS + 1):
            placed, clashes = self._placed(checks)
            clashes = clashes or self._clashes(placed)
            if not clashes:
                break
            by_line = {check.at: check for check in checks}
            groups = {by_line[clash.line].group for clash in clashes} - {None}
            if not groups and not force:
                return clashes
            blamed = () if groups else {clash.line for clash in clashes}
            checks = [check for check in checks if check.group not in groups and check.at not in blamed]
            # FileCheck shows one failure a function, so a long hand-written test would take a round for each check.
            if round_ >= _MOST_ROUNDS - 2:
                checks = [] if force and round_ == _MOST_ROUNDS - 1 else [c for c in checks if not c.group]
        staying = {check.at for check in checks}
        return Kept(self._finished(placed), [c.line.strip() for c in wanted if c.at not in staying and not c.group])

    def broken_binding(self) -> Clash | None:
        bindings = self._homes.bindings
        for failure in (failure for matches in (self._new_matches if bindings else ()) for failure in matches.failures):
            if failure.line and failure.line - 1 in bindings:
                return Clash(bindings[failure.line - 1], failure.reason, failure.checked)
        return None

    def _doubtful(self) -> Iterator[OldCheck]:
        """Not after a change of flags, which may be meant to check less."""
        for group in self._homes.doubtful_checks() if self._candidate.task.source.keeps_note else ():
            check = group[0].check
            outputs = [matches for matches in self._new_matches if check.prefix in matches.command.run.prefixes]
            for at, (position, _) in enumerate(group[0].places if outputs else ()):
                if all(matches.has_room_for_text(check.text, position) for matches in outputs):
                    yield from (replace(each, places=(each.places[at],)) for each in group)
                    break

    def _placed(self, checks: Sequence[OldCheck]) -> tuple[list[OldCheck], list[Clash]]:
        """Where a function gets generated checks for the first time, what an old check matches decides its place."""
        if not checks or not self._homes.unprecedented or any(matches.failures for matches in self._new_matches):
            return list(checks), []
        before = self._weave(checks, without=self._homes.unprecedented)
        found = [Matches(before.matchable, command) for command in self._commands]
        clashes = [c for matches in found for c in _failing(matches, before) if not self._is_excused(c.line)]
        if clashes:
            return [], clashes
        lines = {check.at: line for line, check in before.origins.items()}
        placed = []
        for check in checks:
            pairs, line = zip(found, self._new_matches, strict=True), lines.get(check.at, -1)
            sides = [(old, new) for old, new in pairs if old.reads(line, check.check.prefix)]
            located = [(old.by_line.get(line, []), old, new) for old, new in sides]
            if not located or not all(events for events, _, _ in located) or len(check.places) > 1:
                placed.append(check)
                continue
            moved = self._guards(check, located) if check.check.suffix == "NOT" else self._remainder(check, located)
            if moved is None:
                clashes.append(Clash(check.at, _CANNOT_STAY, located[0][2].command))
            else:
                placed += moved
        return placed, clashes

    def _remainder(
        self, check: OldCheck, located: Sequence[tuple[list[Event], Matches, Matches]]
    ) -> list[OldCheck] | None:
        """What stays of a check that must match: all of it, or its demands on where the line starts and ends."""
        covers = [(event, old, new, new.cover(event)) for events, old, new in located for event in events]
        if all(cover or new.covers_recurrence(event, _slack(event, old)) for event, old, new, cover in covers):
            asks_for_end = check.check.text.endswith(_LINE_END) and check.check.suffix != "LABEL"
            ends = {
                cover.directive.line: cover.directive.prefix
                for _, _, new, cover in covers
                if asks_for_end and cover and cover.end == new.output.line_span(cover.end)[1]
                if not cover.directive.text.endswith(b"$}}") and not new.command.run.flags.match_full_lines
            }
            rest = check.check._replace(suffix="SAME", text=_LINE_END)
            line = f"{rest.leader} {rest.prefix}-SAME: {_LINE_END}"
            loose = {start.directive.line - 1 for event, _, new, _ in covers if (start := new.loose_start(event))}
            return [
                replace(check, check=rest, line=line, usual=-1, places=tuple(map(Place, ends, ends.values()))),
                *(self._homes.binding(check, position) for position in sorted(loose)),
            ]
        spans = [new.room_for(events[0].start, events[-1].end) for events, _, new in located]
        shared = list(_stabbed(filter(None, spans)))
        if not all(spans) or len(shared) > 1:
            return None
        return [replace(check, places=(Place(shared[0].nearest(check.places[0].position), check.check.prefix),))]

    def _guards(self, check: OldCheck, located: Sequence[tuple[list[Event], Matches, Matches]]) -> list[OldCheck]:
        """The new checks cut the range of a `-NOT` into pieces, and each needs it."""
        home, prefix = check.places[0]
        spans: defaultdict[str, list[Span]] = defaultdict(list)
        for events, _, new in located:
            for span, chain in new.gaps_within(events[0].start, events[0].end):
                is_narrower = chain and self._users(chain.directive.prefix) < self._users(prefix)
                spans[
                    chain.directive.prefix if chain and is_narrower and span.nearest(home) != home else prefix
                ].append(span)
        places = tuple(Place(span.nearest(home), name) for name, each in spans.items() for span in _stabbed(each))
        return [replace(check, places=places)]

    def _clashes(self, checks: Sequence[OldCheck]) -> list[Clash]:
        """If the new checks fail by themselves, that is for the trial of the candidate to find."""
        if not any(check.places for check in checks):
            return []
        woven, clashes = self._weave(checks), list[Clash]()
        for index, command in enumerate(self._commands):
            matches = Matches(woven.matchable, command)
            clashes += _failing(matches, woven)
            own = {line: check for line, check in woven.origins.items() if matches.reads(line, check.check.prefix)}
            for line in (f.line - 1 for f in matches.failures if f.line and f.line - 1 not in own and own):
                if not self._new_matches[index].failures:
                    culprit = max((at for at in own if at < line), default=min(own))
                    clashes.append(Clash(own[culprit].at, _CANNOT_STAY, command))
        return [clash for clash in clashes if not self._is_excused(clash.line)]

    def _is_excused(self, line: int) -> bool:
        return bool(self._candidate.generator.options.function) and line in self._homes.left_alone

    def _weave(self, checks: Sequence[OldCheck], without: Collection[int] = ()) -> _Woven:
        homes, woven = self._homes, _Woven([], {}, [])
        waiting: defaultdict[int, list[tuple[OldCheck, str]]] = defaultdict(list)
        for check in checks:
            for position, prefix in check.places:
                waiting[position].append((check, prefix))
        supplanted = {place.position for check in checks if check.supplants for place in check.places}
        for position in range(len(homes.base) + 1):
            for check, prefix in sorted(waiting.get(position, ()), key=lambda entry: entry[0].supplants):
                line = self._spelt(check, position, prefix)
                if (
                    position == check.usual
                    and check.at in homes.old.code
                    and woven.lines[-1:] == [homes.base[position - 1]]
                ):
                    line = homes.old.lines[check.at]
                    del woven.lines[-1], woven.matchable[-1]
                elif line in woven.lines[-1:] and check.check.suffix == "NOT" and position != check.usual:
                    continue
                woven.origins[len(woven.lines)] = check
                woven.lines.append(line)
                woven.matchable.append(_numbered(line, check.at + 1))
            if position < len(homes.base) and position not in without and position not in supplanted:
                woven.lines.append(homes.base[position])
                woven.matchable.append(_numbered(homes.base[position], homes.old_numbers[position]))
        return woven

    def _spelt(self, check: OldCheck, position: int, prefix: str) -> str:
        """One that has moved among the new checks takes their comment leader, since another may start none there."""
        lead, _, rest = check.line.partition(check.check.prefix)
        for at in (position - 1, position) if position != check.usual else ():
            if neighbour := self._homes.new_checks.get(at):
                if neighbour.leader != check.check.leader or (self._homes.base[at].startswith(" ") and not check.group):
                    lead = self._homes.base[at].partition(neighbour.prefix)[0]
                break
        return lead + prefix + rest

    def _finished(self, checks: Sequence[OldCheck]) -> list[str]:
        """A `-NOT` that guarded the end of the output goes below the trailer, whose checks would cut its range."""
        woven = self._weave(checks)
        lines = self._candidate.with_trailer(woven.lines)
        listed = {listed_prefix(line) for line in lines[len(woven.lines) :]}
        old_entries = [at for at, line in enumerate(self._homes.old.lines) if listed and listed_prefix(line)]
        last, ended = [], set[str]()
        for at in reversed(range(len(woven.lines)) if listed else ()):
            check, origin = self._homes.old.reader.read(woven.lines[at]), woven.origins.get(at)
            mates = {
                p
                for command in self._commands
                if check and check.prefix in command.run.prefixes
                for p in command.run.prefixes
            }
            if check and check.suffix != "NOT":
                ended |= mates
            elif (
                check
                and origin
                and check.prefix not in ended
                and mates & listed
                and origin.at > max(old_entries, default=-1)
            ):
                last.append(lines.pop(at))
        return [*lines, *reversed(last)]

    @cached_property
    def _new_matches(self) -> list[Matches]:
        lines = self._weave(()).matchable
        return [Matches(lines, command) for command in self._commands]

    def _users(self, prefix: str) -> set[Checked]:
        return {command for command in self._commands if prefix in command.run.prefixes}


def _failing(matches: Matches, woven: _Woven) -> Iterator[Clash]:
    for failure in matches.failures:
        if failure.line and (check := woven.origins.get(failure.line - 1)):
            yield Clash(check.at, failure.reason, matches.command)


def _slack(event: Event, old: Matches) -> int:
    """How far on an old check could have matched without disturbing the next."""
    following = old.after(event)
    if event.directive.kind not in (DirectiveKind.PLAIN, DirectiveKind.LABEL) or event.directive.times > 1:
        return 0
    if not following:
        return len(old.output.text)
    return following.start if following.directive.kind in (DirectiveKind.PLAIN, DirectiveKind.LABEL) else 0


def _stabbed(spans: Iterable[Span]) -> Iterator[Span]:
    """As few as possible, such that each of the spans holds one."""
    held = None
    for span in sorted(spans, key=lambda span: span.last):
        if held and span.first > held.last:
            yield held
            held = None
        held = Span(max(held.first, span.first), held.last) if held else span
    yield from [held] if held else []


def _numbered(line: str, number: int) -> str:
    return _LINE_VARIABLE.sub(rf"[[#\g<1>{number}", line) if "@LINE" in line else line
