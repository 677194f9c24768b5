"""The RUN lines of a new target, as text: copies of its model's, with other flags, files and prefixes."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from litcheck_harness.shell.checkers import PREFIX_FLAG
from litcheck_update.retargeting.commands import retargeted
from litcheck_update.retargeting.families import rank
from litcheck_update.retargeting.models import Model, TargetLine
from litcheck_update.retargeting.naming import PrefixNames
from litcheck_update.retargeting.wanted import AMDGCN, Axis, Wanted
from litcheck_update.running.commands import CheckCommand
from litcheck_update.running.result import RunResult
from litcheck_update.testfile.run_lines import free_prefix, with_prefixes

_WRITTEN_FILE = re.compile(r"(?:-o[= ] *|> *|-(?:output|file)=|tee +)(%t[^\s|;&]*)")


@dataclass(frozen=True, eq=False)
class Copy:
    model: TargetLine
    text: str
    """Still with the model's prefixes."""
    checks: Sequence[CheckCommand]
    """The model's."""
    place: int
    """The number of the test's lines before it."""


@dataclass(frozen=True)
class Prefixes:
    lists: Mapping[CheckCommand, Sequence[str]]
    """For the copy of each FileCheck command."""
    own: Collection[str]


def copies_of(model: Model, wanted: Wanted, current: RunResult) -> list[Copy]:
    """Lines that differ only in what the new target settles get one copy, that of the line nearest to it."""
    names = PrefixNames(wanted, model)
    texts = {line: "\n".join(current.lines[line.line.line - 1 : line.line.last_line]) for line in model.lines}
    files = {name for text in texts.values() for name in _WRITTEN_FILE.findall(text)}
    places = dict(_places(model, wanted, current))
    copies: dict[object, Copy] = {}
    for line in sorted(model.lines, key=lambda line: not wanted.stated.target.features <= line.command.target.features):
        is_compiler = any(command.words == tuple(line.command.words) for command in line.line.commands)
        text = retargeted(texts[line], line.line, line.command, wanted, model.axis) if is_compiler else texts[line]
        text = re.sub(r"%t[^\s|;&]*", lambda file: _own_file(file[0], names) if file[0] in files else file[0], text)
        checks = [checked for checked in current.commands if checked.run.line == line.line.line]
        is_changed_twice = wanted.stated.target.features and not line.sources
        key = " ".join(PREFIX_FLAG.sub("", text).split()) if is_changed_twice else line
        copies.setdefault(key, Copy(line, text, checks, places[line]))
    return sorted(copies.values(), key=lambda copy: copy.model.line.line)


def _own_file(name: str, names: PrefixNames) -> str:
    """`%t.gfx8` gives `%t.gfx9`, and `%t.s` gives `%t.gfx9.s`."""
    if renamed := names.renamed(name):
        return renamed.lower()
    label = names.labels[-1].lower()
    folder, slash, base = name.rpartition("/")
    return f"{folder}/{label}-{base}" if slash else f"%t.{label}{name[2:]}"


def _places(model: Model, wanted: Wanted, current: RunResult) -> Iterator[tuple[TargetLine, int]]:
    """Beside each stretch of the model's lines: after it, or before it for an older GPU."""
    is_gpu = model.axis is Axis.PROCESSOR and wanted.architecture == AMDGCN
    is_older = is_gpu and rank(wanted.stated.target.cpu) < rank(model.command.target.cpu)
    positions = {line.line: at for at, line in enumerate(current.script.lines)}
    stretches: list[list[TargetLine]] = []
    for line in model.lines:
        if stretches and positions[stretches[-1][-1].line.line] + 1 == positions[line.line.line]:
            stretches[-1].append(line)
        else:
            stretches.append([line])
    for stretch in stretches:
        place = stretch[0].line.line - 1 if is_older else stretch[-1].line.last_line
        yield from ((line, place) for line in stretch)


def choose_prefixes(
    copies: Sequence[Copy], names: PrefixNames, joined: Collection[str], current: RunResult
) -> Prefixes:
    """A prefix that is not joined gets a counterpart if it is the model's own, or if the line would have no other."""
    checks = [checked for copy in copies for checked in copy.checks]
    users = {prefix: [c for c in current.commands if prefix in c.run.prefixes] for prefix in current.prefixes}
    renamed: dict[CheckCommand, list[str]] = {}
    for checked in checks:
        left = [prefix for prefix in checked.run.prefixes if prefix not in joined]
        private = [prefix for prefix in left if all(names.is_model(user.run_line) for user in users[prefix])]
        renamed[checked] = private or sorted(left, key=lambda prefix: -len(users[prefix]))[-1:]
    text, counterparts = "\n".join(current.lines), dict[str, str]()
    # GFX11 has the first claim to GFX12, and GCN takes what is left.
    for prefix in sorted(dict.fromkeys(p for old in renamed.values() for p in old), key=lambda p: not names.renamed(p)):
        counterparts[prefix] = free_prefix(names.wishes(prefix), text, {*users, *counterparts.values()})
    lists = {
        checked: [
            prefix if prefix in joined else counterparts[prefix]
            for prefix in checked.run.prefixes
            if prefix in joined or prefix in renamed[checked]
        ]
        for checked in checks
    }
    return Prefixes(lists, set(counterparts.values()))


def with_copies(lines: Sequence[str], copies: Sequence[Copy], prefixes: Prefixes) -> list[str]:
    edited = list(lines)
    for copy in copies:
        text = copy.text
        for checked in copy.checks:
            if list(checked.run.prefixes) != prefixes.lists[checked]:
                text = with_prefixes(
                    text, checked.run_line, checked.ordinal, checked.run.prefixes, prefixes.lists[checked]
                )
        at = copy.place + len(edited) - len(lines)
        edited[at:at] = text.split("\n")
    return edited
