"""A test made ready for new checks: its lines without the NOTE and the trailer, and the options at each line."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from litcheck_harness.reading.checks import CheckLine
from litcheck_harness.reading.language import Language
from litcheck_harness.reading.note import ARGUMENTS, MARK, Note, arguments_on, find_note, note_position
from litcheck_update.testfile.flags import FILTERS, SWITCHES, BadFlags, Flag, read_flags, record
from litcheck_update.testfile.options import NEW_FILE_VERSION, NEWEST_VERSION, Options, Settings
from litcheck_update.testfile.trailer import TRAILER, listed_prefix, trailer_start

NumberedLines = list[tuple[int, str]]


@dataclass(frozen=True)
class Source:
    path: str
    lines: Sequence[str]
    numbers: Sequence[int]
    """Of each line in the whole text, from 1."""
    options: Options
    """Those at the top."""
    later: Mapping[int, Settings]
    """By its number, what each `UTC_ARGS` comment sets."""
    leader: str
    """What starts a comment in this file."""
    heading: Sequence[str]
    """The new NOTE line, after any line that must stay the first."""
    is_new: bool
    """Whether it had no NOTE line."""
    listed_as_unused: frozenset[str]
    keeps_note: bool = False
    """Whether its NOTE line stays as it was."""
    is_other_language: bool = False
    """Whether it is not in the language that its kind's generator expects, as MLIR is that gives IR."""

    @cached_property
    def options_at(self) -> list[Options]:
        options, found = self.options, []
        for number in self.numbers:
            options = options.changed(self.later[number]) if number in self.later else options
            found.append(options)
        return found

    @property
    def final_options(self) -> Options:
        return self.options_at[-1] if self.options_at else self.options


class Generator(Language):
    """What a kind leaves in a test: the form of its checks, and its marks beside them."""

    flags: Sequence[Flag] = (*FILTERS, *SWITCHES)
    """In the order in which the NOTE line records them."""
    has_trailer = True
    """Whether it lists every unused prefix, and so rewrites that list."""
    heeds_later_flags = True

    def comment_leader(self, path: str, lines: Sequence[str]) -> str:
        leader = next((line.partition("RUN:")[0].strip() for line in lines if "RUN:" in line), "#")
        in_block = leader.startswith(("/*", "*")) or (not leader and any(line.startswith("/*") for line in lines))
        return "//" if in_block else leader

    def defined_in(self, lines: Sequence[str]) -> Collection[str]:
        """The functions of a test, by the names that --function takes."""
        return {extent.name for extent in self.find_functions("\n".join(lines), ())}

    def note_line(self, leader: str, options: Options) -> str:
        words = record(self.flags, options)
        return " ".join([leader, MARK + self.generator, *([ARGUMENTS] if words else []), *words]).lstrip()

    def is_old_note(self, line: str, new_note: str) -> bool:
        return line.startswith(new_note.partition(MARK)[0] + MARK)

    def tidied(self, line: str) -> str:
        return line

    def could_write(self, check: CheckLine, previous: CheckLine | None, options: Options) -> bool:
        """Whether its generator might have put this check after that one of the same function and prefix.

        An old check that it could not write is someone's own, and shared code keeps it.
        """
        if check.suffix == "SAME":
            return previous is not None and previous.suffix == "LABEL"
        return check.suffix not in ("NOT", "DAG", "COUNT") and not check.literal

    def could_label_a_function(self, label: str) -> bool:
        """Whether it is as the generator writes the label of some function, and not that of data or of a block."""
        return False

    def could_be_block(self, checks: Sequence[CheckLine], options: Options) -> bool:
        """Whether these might be all that it wrote of a function."""
        return True

    def starting_options(self, note: Note | None, given: Settings) -> Options:
        known = {flag.setting for flag in self.flags}
        options = Options(version=1 if note else NEW_FILE_VERSION)
        return options.changed({setting: value for setting, value in given.items() if setting in known})

    def noted(self, note: Note | None) -> Settings:
        """Another generator's flags may mean nothing here. Raises BadFlags."""
        return read_flags(self.flags, note.arguments, note.line) if note and self.wrote(note) else {}

    def read(self, path: str, lines: Sequence[str], given: Settings) -> Source:
        """`given` comes from the command line. The NOTE line has the last word. Raises BadFlags."""
        note = find_note(lines)
        noted = self.noted(note) if note else self._version_stated_in(lines)
        options = self.starting_options(note, given).changed(noted)
        if options.version > NEWEST_VERSION:
            raise BadFlags(f"--version {options.version} is newer than {NEWEST_VERSION}, the last that litcheck knows")
        # A recorded --function would limit every later update.
        recorded = replace(options, function=noted.get("function"))
        source = self.take_apart(path, lines, recorded, drop_note=bool(note and (given or not self.wrote(note))))
        return replace(source, options=options)

    def take_apart(self, path: str, lines: Sequence[str], options: Options, *, drop_note: bool = False) -> Source:
        leader, first = self.comment_leader(path, lines), note_position(lines)
        new_note = self.note_line(leader, options)
        kept = [(number, self.tidied(line)) for number, line in enumerate(lines, 1)][first + drop_note :]
        kept = _without_trailer(kept, leader) if self.has_trailer else kept
        kept = [(number, line) for number, line in kept if MARK not in line or not self.is_old_note(line, new_note)]
        return Source(
            path,
            [line for _, line in kept],
            [number for number, _ in kept],
            options,
            dict(self._later_flags(kept)) if self.heeds_later_flags else {},
            leader,
            heading=[*lines[:first], new_note],
            is_new=find_note(lines) is None,
            listed_as_unused=frozenset(filter(None, map(listed_prefix, lines))),
            keeps_note=new_note in lines[first : first + 1],
        )

    def _version_stated_in(self, lines: Sequence[str]) -> Settings:
        """A NOTE line that was reworded by hand still says in which version the checks are."""
        later = self._later_flags(list(enumerate(lines[:1], 1))) if self.heeds_later_flags else ()
        return {name: value for _, settings in later for name, value in settings.items() if name == "version"}

    def _later_flags(self, lines: NumberedLines) -> Iterator[tuple[int, Settings]]:
        for number, line in lines:
            if (text := arguments_on(line)) is not None and MARK not in line:
                yield number, read_flags(self.flags, text, number)


def _without_trailer(lines: NumberedLines, leader: str) -> NumberedLines:
    start = trailer_start([line for _, line in lines])
    below = [(number, line) for number, line in lines[start:] if TRAILER not in line and not listed_prefix(line)]
    return lines[:start] + (below if any(line.strip(f" \t{leader}") for _, line in below) else [])
