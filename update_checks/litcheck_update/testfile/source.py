"""A test made ready for new checks: its lines without the NOTE and the trailer, and the options at each line."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from litcheck_harness.problem import Problem
from litcheck_update.testfile import note
from litcheck_update.testfile.flags import ALL_FLAGS, FLAGS, BadFlags, read_flags
from litcheck_update.testfile.options import NEW_FILE_VERSION, NEWEST_VERSION, Changes, Options

_TRAILER_ENTRY = re.compile(r"\W*([\w-]+): \{\{\.\*\}\}")
_WORKS_FURTHER_DOWN = {
    *("enabled", "function", "preserve_names", "check_globals", "list_unused_prefixes", "function_signature"),
    *("global_value_regex", "global_hex_value_regex", "version"),
}


@dataclass(frozen=True)
class Source:
    path: str
    lines: Sequence[str]
    options: Options
    """Those at the top."""
    options_at: Sequence[Options]
    sign: str
    """What starts a comment in this file."""
    heading: Sequence[str]
    """The new NOTE line, after any line that must stay the first."""
    is_new: bool
    """Whether it had no NOTE line."""
    listed_as_unused: frozenset[str]
    warnings: Sequence[str]

    @property
    def final_options(self) -> Options:
        return self.options_at[-1] if self.options_at else self.options


def read_source(path: str, lines: Sequence[str], kind: str, given: Changes, *, as_upstream: bool) -> Source | Problem:
    """`given` comes from the command line. The NOTE line has the last word, as in LLVM's scripts."""
    old_note = note.find_note(lines)
    fields = {flag.field for flag in FLAGS[kind]}
    options = Options(version=1 if old_note else NEW_FILE_VERSION)
    options = options.changed({field: value for field, value in given.items() if field in fields})
    try:
        # Another generator's flags may mean nothing here.
        noted = read_flags(kind, old_note.arguments) if old_note and (as_upstream or old_note.kind == kind) else {}
    except BadFlags as error:
        return Problem(f"in {note.ARGUMENTS} {error}", path, old_note.line if old_note else None)
    options = options.changed(noted)
    if options.version > NEWEST_VERSION and not as_upstream:
        return Problem(
            f"--version {options.version} is newer than {NEWEST_VERSION}, the last that litcheck knows", path
        )
    sign = _comment_sign(path, lines, kind)
    # A recorded --function would limit every later update.
    new_note = note.write_note(kind, sign, options if as_upstream else replace(options, function=noted.get("function")))
    first = note.note_position(lines)
    kept = list(enumerate(lines, 1))[first:]
    if kind in note.SCRIPTS:
        kept = [(number, line.rstrip()) for number, line in kept]
    if kind == "mir":
        flags_changed = old_note and not as_upstream and (given or old_note.kind != kind)
        kept = [entry for entry in kept[1 if flags_changed else 0 :] if entry[1] != new_note]
    else:
        start = f"{sign} {note.MARK}".lstrip()
        kept = [entry for entry in _without_trailer(kept, as_upstream) if not entry[1].startswith(start)]
    later = {} if kind == "mir" else _later_flags(path, kept, kind)
    if isinstance(later, Problem):
        return later
    warnings = () if as_upstream else tuple(_unheeded(given, noted, later, fields, kind))
    options_at = list(_options_at(options, [number for number, _ in kept], later, as_upstream and kind != "analysis"))
    listed = frozenset(entry[1] for line in lines if "{{.*}}" in line and (entry := _TRAILER_ENTRY.fullmatch(line)))
    heading = [*lines[:first], new_note]
    return Source(path, [line for _, line in kept], options, options_at, sign, heading, not old_note, listed, warnings)


def _comment_sign(path: str, lines: Sequence[str], kind: str) -> str:
    if kind in note.SCRIPTS:
        return "#" if path.endswith((".mir", ".txt")) else "//" if path.endswith(".s") else ";"
    sign = next((line.partition("RUN:")[0].strip() for line in lines if "RUN:" in line), "#")
    return "//" if sign == "/*" else sign


def _without_trailer(lines: list[tuple[int, str]], as_upstream: bool) -> list[tuple[int, str]]:
    start = next((position for position, (_, line) in enumerate(lines) if note.TRAILER in line), len(lines))
    below = [
        entry for entry in lines[start:] if note.TRAILER not in entry[1] and not _TRAILER_ENTRY.fullmatch(entry[1])
    ]
    worth_keeping = not as_upstream and any(line.strip(" \t;") for _, line in below)
    return lines[:start] + (below if worth_keeping else [])


def _later_flags(path: str, lines: Sequence[tuple[int, str]], kind: str) -> dict[int, Changes] | Problem:
    later = {}
    for number, line in lines:
        if note.ARGUMENTS in line and note.MARK not in line:
            try:
                later[number] = read_flags(kind, line.rpartition(note.ARGUMENTS)[2])
            except BadFlags as error:
                return Problem(f"in {note.ARGUMENTS} {error}", path, number)
    return later


def _options_at(options: Options, numbers: Sequence[int], later: dict[int, Changes], early: bool) -> Iterator[Options]:
    """With `early`, as in LLVM's scripts, the first of the later comments brings in the flags of them all."""
    pending = list(later.values()) if early else []
    for number in numbers:
        if number in later:
            for changes in [*pending, later[number]]:
                options = options.changed(changes)
            pending = []
        yield options


def _unheeded(given: Changes, noted: Changes, later: dict[int, Changes], fields: set[str], kind: str) -> Iterator[str]:
    names = {flag.field: flag.name for flag in reversed(ALL_FLAGS)}
    for field, value in given.items():
        if field not in fields:
            yield f"{names[field]} does not apply to {kind} checks"
        elif field != "filters" and noted.get(field, value) != value:
            yield f"the NOTE line overrules {names[field]}; change it there"
    for number, changes in later.items():
        for field in sorted(changes.keys() - _WORKS_FURTHER_DOWN):
            yield f"{names[field]} at line {number} has no effect; it works only in the NOTE line"
