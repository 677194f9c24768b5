"""Puts the witness before each FileCheck of a command line, and collects what it saw."""

import marshal
import re
import shlex
import time
from collections.abc import Iterator, Sequence
from enum import Enum, auto

from litcheck_harness.shell.inner.sites import CallSite, Word, place_of_script, sites_in
from litcheck_harness.shell.records import CheckCall, CommandRecord
from litcheck_harness.system.own_python import module_command
from litcheck_harness.tools.stand_ins import StandIns

# With any of these, a word that looks like a call of the program may be something else.
_MAY_REDEFINE = re.compile(r"\(\s*\)|(?:^|[;&|({\s])(?:function|alias|source|case)\s|(?:^|[;&|({])\s*\.\s|<<(?!<)")


class Watch(Enum):
    NOTHING = auto()
    """FileCheck runs, and another shell gets its text as it is."""
    RUN = auto()
    """FileCheck runs, and is seen inside other shells too."""
    CAPTURE = auto()
    """FileCheck is only given its input, and counts as passed."""


class InnerCalls:
    def __init__(self, stand_ins: StandIns) -> None:
        self._stand_ins = stand_ins
        self._name = time.monotonic_ns()
        self._sites: list[tuple[int, CallSite]] = []
        self._written: dict[str, str] = {}

    def watch_command(self, argv: tuple[str, ...], watch: Watch) -> tuple[str, ...]:
        """Leaves all but `sh -c` as it is."""
        place = place_of_script(argv)
        if place is None:
            return argv
        watched = self.rewrite(argv[place], watch, can_see=not may_redefine(argv[place]))
        self._written[watched] = argv[place]
        return (*argv[:place], watched, *argv[place + 1 :])

    def as_written(self, argv: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(self._written.get(word, word) for word in argv) if self._written else argv

    def rewrite(self, text: str, watch: Watch, can_see: bool, line: int = 0) -> str:
        """The command line with the witness, and with the tools that the user chose."""
        parts, done = [], 0
        for site in sites_in(text):
            for word, instead in self._changes(site, text, watch, can_see, line):
                parts += [text[done : word.start], instead]
                done = word.end
        return "".join([*parts, text[done:]])

    def take(self) -> Iterator[tuple[int, CheckCall]]:
        """The calls that have ended, in order, each with the `line` that it was watched for."""
        for path in sorted(self._stand_ins.folder.glob("*.seen")) if self._sites else ():
            number, argv, cwd, env, given, status, stderr = marshal.loads(path.read_bytes())
            path.unlink()
            if number.startswith(f"{self._name}:"):  # Not one that an earlier test left running.
                line, site = self._sites[int(number.partition(":")[2])]
                producers = tuple(CommandRecord(words, words, 0) for words in site.before)
                yield line, CheckCall(tuple(argv), cwd, env, given, site.is_negated, producers, status, stderr)

    def _changes(self, site: CallSite, text: str, watch: Watch, can_see: bool, line: int) -> Iterator[tuple[Word, str]]:
        script = place_of_script(site.values)
        for place, word in enumerate(site.words):
            written = instead = text[word.start : word.end]
            if (stand_in := self._stand_ins.instead_of_path(word.value)) != word.value:
                instead = shlex.quote(stand_in)
            if place == 0 and site.is_check and can_see and watch is not Watch.NOTHING:
                instead = f"{self._witness(site, watch, line)} {instead}"
            elif place == script and (re.fullmatch("'[^']*'", written) or not re.search("[$`]", written)):
                inner = self.rewrite(word.value, watch, can_see and not may_redefine(word.value), line)
                instead = written if inner == word.value else shlex.quote(inner)
            if instead != written:
                yield word, instead

    def _witness(self, site: CallSite, watch: Watch, line: int) -> str:
        number = f"{self._name}:{len(self._sites)}"
        self._sites.append((line, site))
        answer = str(int(site.is_negated)) if watch is Watch.CAPTURE else "run"
        module = "litcheck_harness.shell.inner.witness"
        return shlex.join([*module_command(module), str(self._stand_ins.folder), number, answer])


def hides_a_check(argv: Sequence[str]) -> bool:
    """Whether the command is a shell whose text has a FileCheck, which only the witness can see."""
    place = place_of_script(argv) if argv else None
    return place is not None and any(site.is_check or hides_a_check(site.values) for site in sites_in(argv[place]))


def may_redefine(text: str) -> bool:
    return _MAY_REDEFINE.search(text) is not None


def blamed(calls: Sequence[CheckCall], status: int | None) -> list[CommandRecord]:
    """A record for the last call, if that is what a shell ended on. With no input, the tool before it is at fault."""
    if status and calls and calls[-1].status == status and calls[-1].input and not calls[-1].negated:
        return [CommandRecord(calls[-1].argv, calls[-1].argv, status, stderr=calls[-1].stderr, is_inner=True)]
    return []
