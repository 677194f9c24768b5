"""Reads the marks that a generator leaves beside its checks: the NOTE line, `UTC_ARGS` comments and the trailer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from litcheck_harness.reading.note import ARGUMENTS, MARK, Note, arguments_on, find_note, note_position
from litcheck_update.testfile.flags import BadFlags, Flag, read_flags, record
from litcheck_update.testfile.options import NEW_FILE_VERSION, NEWER_SCRIPTS, NEWEST_VERSION, Settings, UpdateOptions
from litcheck_update.testfile.source import TestSource
from litcheck_update.testfile.trailer import TRAILER, listed_prefix, trailer_start

_NumberedLines = list[tuple[int, str]]


@dataclass(frozen=True)
class NoteFormat:
    generator: str
    """As the NOTE line names it."""
    flags: Sequence[Flag]
    has_trailer: bool
    heeds_later_flags: bool
    stacks_notes: bool
    """Whether, as LLVM 21's script for machine IR does, it leaves a NOTE line with other flags below its own."""

    def read(self, path: str, lines: Sequence[str], leader: str, given: Settings, noted: Settings | None) -> TestSource:
        """`given` comes from the command line, and `noted` from a NOTE line of this generator. Raises BadFlags."""
        note = find_note(lines)
        options = self._options(lines, note, given, noted or {})
        # A recorded --function would limit every later update.
        recorded = replace(options, function=(noted or {}).get("function"))
        new_note = self._note_line(leader, recorded)

        top = note_position(lines)
        replaces_note = note is not None and (bool(given) or noted is None)
        kept = list(enumerate(lines, 1))[top + replaces_note :]
        if self.has_trailer:
            kept = _without_trailer(kept, leader)
        kept = [(number, line) for number, line in kept if not self._is_old_note(line, new_note, options)]
        return TestSource(
            path,
            lines=[line for _, line in kept],
            numbers=[number for number, _ in kept],
            options=options,
            later=self._later_flags(kept),
            leader=leader,
            leader_in_functions=leader,
            heading=[*lines[:top], new_note],
            is_new=note is None,
            listed_as_unused=frozenset(filter(None, map(listed_prefix, lines))),
            keeps_note=new_note in lines[top : top + 1],
        )

    def _options(self, lines: Sequence[str], note: Note | None, given: Settings, noted: Settings) -> UpdateOptions:
        """The NOTE line has the last word."""
        known = {flag.setting for flag in self.flags}
        options = UpdateOptions(version=1 if note else NEW_FILE_VERSION)
        options = options.changed({setting: value for setting, value in given.items() if setting in known})
        options = options.changed(noted)
        if note is None and lines:
            # A NOTE line that was reworded by hand still says in which version the checks are.
            stated = self._later_flags([(1, lines[0])]).get(1, {})
            if "version" in stated:
                options = options.changed({"version": stated["version"]})
        if options.version > NEWEST_VERSION:
            raise BadFlags(f"--version {options.version} is newer than {NEWEST_VERSION}, the last that litcheck knows")
        return options

    def _note_line(self, leader: str, options: UpdateOptions) -> str:
        line = f"{leader} {MARK}{self.generator}".lstrip()
        words = record(self.flags, options)
        return " ".join([line, ARGUMENTS, *words]) if words else line

    def _is_old_note(self, line: str, new_note: str, options: UpdateOptions) -> bool:
        if MARK not in line:
            return False
        if self.stacks_notes:
            return line == new_note or options.version >= NEWER_SCRIPTS
        return line.startswith(new_note.partition(MARK)[0] + MARK)

    def _later_flags(self, lines: _NumberedLines) -> dict[int, Settings]:
        later: dict[int, Settings] = {}
        if not self.heeds_later_flags:
            return later
        for number, line in lines:
            text = arguments_on(line)
            if text is not None and MARK not in line:
                later[number] = read_flags(self.flags, text, number)
        return later


def _without_trailer(lines: _NumberedLines, leader: str) -> _NumberedLines:
    """What someone has added below it stays."""
    start = trailer_start([line for _, line in lines])
    below = [(number, line) for number, line in lines[start:] if TRAILER not in line and not listed_prefix(line)]
    if any(line.strip(f" \t{leader}") for _, line in below):
        return lines[:start] + below
    return lines[:start]
