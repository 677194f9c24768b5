"""Which RUN lines make the files that another one reads."""

import os
import re
from collections.abc import Iterator, Sequence
from operator import attrgetter
from pathlib import Path, PurePath

from litcheck_harness.builtin_programs.split_file import part_lines
from litcheck_harness.shell.checkers import is_checker, option_values
from litcheck_harness.suite.script import RunLine, Script
from litcheck_harness.system.current import host

_OUTPUT_OPTION = re.compile(r"-(?:[\w-]*-)?out(?:put)?(?:-[\w-]*)?")


def sources(script: Script) -> Iterator[frozenset[int]]:
    """For each line, the positions of the lines that write files that it reads."""
    writers: dict[str, list[int]] = {}
    writing_options: set[str] = set()
    for position, line in enumerate(script.lines):
        options = [(option, name) for option, name in _options(line) if name.startswith(script.temp_path)]
        writing_options.update(o for o, name in options if name not in writers or _OUTPUT_OPTION.fullmatch(o))
        # An option that has made a file makes it again.
        written = {name: False for option, name in options if option in writing_options and name in writers}
        written.update(written_files(line))
        named = {name for name in _named_files(line) if written.get(name, True)}
        yield frozenset(source for name in named for source in writers.get(name, ()))
        writers.update((part, [position]) for part in _split_parts(line, script))
        for name in named - writers.keys():
            # Whoever first names a temporary file must be making it, as -pass-remarks-output=%t.yaml does.
            if name.startswith(script.temp_path):
                writers[name] = [position]
        for name, appended in written.items():
            writers[name] = [*(writers.get(name, ()) if appended else ()), position]
            writers.setdefault(os.path.dirname(name), []).append(position)


def written_files(line: RunLine) -> Iterator[tuple[str, bool]]:
    """Each with whether what it held before still matters."""
    read = [redirect.target for c in line.commands for redirect in c.redirects if redirect.operator == ("<",)]
    for command in line.commands:
        outputs = list(option_values(command.words, "o"))
        outputs += command.words[1:] if command.words[0] == "tee" else ()
        found = [(name, command.words.count(name) > 1) for name in outputs if not name.startswith("-")]
        found += [(r.target, r.operator[0] == ">>") for r in command.redirects if r.operator[0] not in ("<", ">&")]
        yield from ((name, kept or name in read) for name, kept in found if name != os.devnull)


def last_to_name_alike(script: Script, position: int, candidates: Sequence[int]) -> int | None:
    """The one with a file of the same name as that line has, in whichever folder, or else of the same stem."""

    def files(at: int) -> set[PurePath]:
        names = (name for name in _named_files(script.lines[at]) if name != script.source)
        return {path for path in map(PurePath, names) if path.suffix and str(path) != script.temp_path}

    for part in (attrgetter("name"), attrgetter("stem")) if candidates else ():
        wanted = set(map(part, files(position)))
        if alike := [at for at in candidates if not wanted.isdisjoint(map(part, files(at)))]:
            return alike[-1]
    return None


def compiles_the_test(line: RunLine, script: Script) -> bool:
    """Whether a command other than FileCheck reads the test's own file."""
    commands = (command for command in line.commands if not any(map(is_checker, command.words[:2])))
    return any(script.source in (*c.words, *(redirect.target for redirect in c.redirects)) for c in commands)


def _split_parts(line: RunLine, script: Script) -> Iterator[str]:
    for words in (command.words for command in line.commands):
        if host.program_name(words[0]) == "split-file" and script.source in words:
            parts = part_lines(Path(script.original or script.source).read_bytes())
            yield from (f"{words[-1].rstrip('/')}/{part}" for part in parts)


def _options(line: RunLine) -> Iterator[tuple[str, str]]:
    """Each `-name=value` of a tool."""
    for command in line.commands:
        if not any(map(is_checker, command.words[:2])):
            parted = (word.partition("=") for word in command.words if word.startswith("-"))
            yield from ((option, value) for option, _, value in parted)


def _named_files(line: RunLine) -> Iterator[str]:
    for command in line.commands:
        yield from (name for word in command.words if (name := word.rpartition("=")[2]))
        yield from (redirect.target for redirect in command.redirects)
