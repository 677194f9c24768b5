"""Updates a test just as one of LLVM's scripts would, for the shims of those names.

Only the RUN lines that the script takes are run, and the result is written even where it is unsound, with a warning.
"""

import os
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from litcheck_harness.problem import Problem
from litcheck_harness.reading import note
from litcheck_harness.suite.script import NotRunnable, RunLine, Script, script_of
from litcheck_harness.suite.test import SuiteTest
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_update.edits.edit import Edit
from litcheck_update.generators.candidate import candidate_in_own_style, listed
from litcheck_update.generators.shim import SkipsFile
from litcheck_update.generators.task import CannotGenerate, Task
from litcheck_update.kinds.kind import ScriptKind
from litcheck_update.recordings.bench import Bench, BenchTools
from litcheck_update.recordings.verification import failures
from litcheck_update.testfile.flags import BadFlags, read_flags
from litcheck_update.testfile.options import Settings
from litcheck_update.testfile.saved import SavedTest, encode, read_test
from litcheck_update.testfile.script_commands import run_lines
from litcheck_update.testfile.source import Source
from litcheck_update.testfile.trailer import trailer_start

_PREFIX_FLAG = re.compile(r"-check-prefix(es)?=(\S+)")


@dataclass(frozen=True)
class ScriptCall:
    kind: ScriptKind
    given: Settings
    update_only: bool
    force: bool


@dataclass(frozen=True)
class Answer:
    warnings: Sequence[str]
    result: Edit | Problem | None = None


def update_as_upstream(test: SuiteTest, path: str, toolbox: Toolbox, call: ScriptCall) -> Answer:
    saved, kind = read_test(path), call.kind
    if isinstance(saved, Problem):
        return Answer((), saved)
    if reason := _reason_to_skip(saved, call):
        return Answer([f"{reason}: {path}"])
    try:
        source = _source(saved, call)
    except BadFlags as error:
        return Answer((), Problem(str(error), path, error.line))
    warnings: list[str] = []
    tools = kind.tools(source.options)
    written = ((number, kind.shim_command(command)) for number, command in run_lines(saved.lines))
    commands = [
        (number, preparation or command)
        for number, command in written
        if (preparation := kind.shim_preparation(command)) or _is_taken(command, kind, tools, warnings)
    ]
    bench = Bench(test, saved, toolbox)
    seen = bench.observe_script(_script(test, commands), test.path)
    if isinstance(seen, Problem):
        return Answer(warnings, seen)
    try:
        runs = [checked.run for checked in seen.checked]
        asked = BenchTools(bench, saved.lines, seen)
        if source.is_new and "version" not in call.given:
            source = _source(saved, replace(call, given={**kind.new_test_settings(runs, asked), **call.given}))
        candidate = candidate_in_own_style(kind.shim_writer, Task(kind, source, runs, (), (), asked))
    except SkipsFile as skip:
        return Answer([*warnings, f"{skip}: {path}"])
    except CannotGenerate as error:
        return Answer(warnings, Problem(str(error), path))
    content = encode("".join(f"{line}\n" for line in candidate.lines))
    faults = [f"RUN at line {run.line} no longer checks {listed(names)}" for run, names in candidate.losses.items()]
    faults += [f"RUN at line {f.checked.run.line} fails: {f.reason}" for f in failures(content, seen.checked)[:1]]
    faults += filter(None, (checked.unknown_processor for checked in seen.checked))
    faults += [] if seen.checked else ["no RUN line was taken, so nothing is checked"]
    faults += [f"a hand-written check is removed: {line.strip()}" for line in candidate.generator.layout.dropped[:1]]
    warnings += candidate.generator.warnings
    warnings += [f"{path}: {fault}. `litcheck update` would repair this, or say why it cannot." for fault in faults]
    return Answer(warnings, Edit(saved, content, kind.name) if content != saved.content else None)


def _source(saved: SavedTest, call: ScriptCall) -> Source:
    """The scripts heed any generator's flags, record --function, and drop all that follows the trailer."""
    kind, old_note = call.kind, note.find_note(saved.lines)
    noted = read_flags(kind.flags, old_note.arguments, old_note.line) if old_note else {}
    source = kind.take_apart(saved.path, saved.lines, kind.starting_options(old_note, call.given).changed(noted))
    if kind.has_trailer:
        count = bisect_right(source.numbers, trailer_start(saved.lines))
        source = replace(source, lines=source.lines[:count], numbers=source.numbers[:count])
    if source.later and kind.shim_reads_later_flags_early:
        first, later = min(source.later), source.later
        merged = {name: value for settings in (*later.values(), later[first]) for name, value in settings.items()}
        source = replace(source, later={**later, first: merged})
    return source


def _reason_to_skip(saved: SavedTest, call: ScriptCall) -> str | None:
    old_note = note.find_note(saved.lines)
    if saved.lines and note.OPT_OUT in saved.lines[0]:
        return "Skipping test that must not be autogenerated"
    if old_note and not call.kind.wrote(old_note) and not call.force:
        return f"Skipping test which wasn't autogenerated by {call.kind.generator}"
    return "Skipping test which isn't autogenerated" if call.update_only and not old_note else None


def _is_taken(command: str, kind: ScriptKind, tools: Sequence[str], warnings: list[str]) -> bool:
    pieces = [piece.strip() for piece in command.split("|", -1 if kind.takes_pipelines else 1)]
    if len(pieces) < 2:
        warnings.append(f"Skipping unparsable RUN line: {command}")
        return False
    warnings += _prefix_warnings(pieces[-1])
    if kind.shim_tool_in(pieces[:-1]) not in tools:
        warnings.append(f"Skipping non-{tools[0]} RUN line: {command}")
    elif not pieces[-1].startswith("FileCheck "):
        warnings.append(f"Skipping non-FileChecked RUN line: {command}")
    else:
        return True
    return False


def _prefix_warnings(checker: str) -> Iterator[str]:
    for plural, value in _PREFIX_FLAG.findall(checker):
        prefixes = value.split(",") if plural else [value]
        for prefix in prefixes:
            if not re.fullmatch(r"[\w-]+", prefix, re.ASCII):
                hint = f" Did you mean '--check-prefixes={prefix}'?" if "," in prefix else ""
                rule = "Prefix must contain only alphanumeric characters, hyphens and underscores."
                yield f"Supplied prefix '{prefix}' is invalid. {rule}{hint}"
            if prefixes.count(prefix) > 1:
                yield f"Supplied prefix '{prefix}' is not unique in the prefix list."


def _script(test: SuiteTest, commands: Sequence[tuple[int, str]]) -> Script | NotRunnable:
    lines: list[RunLine] = []
    whole: Script | NotRunnable = script_of(test, ":")
    for number, command in commands:
        whole = script_of(test, command)
        if isinstance(whole, NotRunnable):
            return whole
        lines.append(replace(whole.lines[0], line=number, last_line=number))
    return whole if isinstance(whole, NotRunnable) else replace(whole, lines=tuple(lines), cwd=os.getcwd())
