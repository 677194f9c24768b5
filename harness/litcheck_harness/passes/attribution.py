"""Runs one RUN line with both builds and with dumps, and names the pass behind each function that differs."""

import os
import tempfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from litcheck_harness.passes.blame import OUTPUT, Parting, find_parting
from litcheck_harness.passes.builds import BuildRunner, Versions, lines_before, with_pipelines
from litcheck_harness.passes.compilers import (
    Compiler,
    compiler_of,
    dump_flags,
    is_code_emitter,
    major_version,
    print_after_flags,
    program_position,
)
from litcheck_harness.passes.dumps import INPUT, UNSEEN_PASSES, DumpedText, History, add_dumps
from litcheck_harness.passes.spelling import spellings_to_try, without_save_points
from litcheck_harness.shell.checkers import is_checker
from litcheck_harness.shell.syntax import Command, Pipeline, Redirect
from litcheck_harness.suite.script import RunLine, Script
from litcheck_harness.targets.data_flow import sources

READER, FRONT_END, PRINTER = "reader", "front end", "printer"
_DISCARD_OUTPUT = Redirect((">",), os.devnull)
_ONLY_IN = {"old": "only the old build runs it here", "new": "only the new build runs it here", "": ""}


class Attribution(NamedTuple):
    name: str | None
    """A pass, READER, FRONT_END or PRINTER. None if that cannot be told."""
    remark: str = ""
    """Why it cannot be told, or that the pass was added, removed or moved."""
    old: Sequence[str] = ()
    new: Sequence[str] = ()
    """The function right after the pass."""
    commands: Sequence[str] = ()
    """They print it."""


class _Site(NamedTuple):
    """A command that starts a compiler."""

    line: int
    pipeline: int
    command: int
    compiler: Compiler


class PassFinder:
    def __init__(self, old: BuildRunner, new: BuildRunner, position: int, versions: Versions) -> None:
        """`position` is that of the line whose output is checked."""
        self._old, self._new, self._position, self._versions = old, new, position, versions
        self._script = new.script
        self._inputs = _lines_feeding(self._script, position)
        self._sites = list(_sites(self._script, [*self._inputs, position]))

    def attribute(self, functions: Collection[str]) -> dict[str, Attribution]:
        """The line's output is known to differ between the builds in each of the functions."""
        if not self._sites:
            return dict.fromkeys(functions, Attribution(None, "the RUN line starts no opt, llc, clang or mlir-opt"))
        with tempfile.TemporaryDirectory(prefix="litcheck-dumps-") as folder:
            found = self._attempt(functions, folder, every_pass=False)
            if rest := [function for function in functions if function not in found]:
                found |= self._attempt(rest, folder, every_pass=True)
        return found

    def _attempt(self, functions: Collection[str], folder: str, every_pass: bool) -> dict[str, Attribution]:
        """Without `every_pass`, it leaves out the functions for which that is needed."""
        histories = []
        for side, build in (("old", self._old), ("new", self._new)):
            dumps = {site: os.path.join(folder, f"{index}.{side}") for index, site in enumerate(self._sites)}
            if not self._dump(build, functions, dumps, every_pass):
                failure = Attribution(None, f"the {side} build fails when it is asked for dumps")
                return dict.fromkeys(functions, failure)
            history: dict[str, History] = {function: [] for function in functions}
            for path in filter(os.path.exists, dumps.values()):
                add_dumps(history, path)
            histories.append(history)

        releases_differ = any(self._version(self._old, site) != self._version(self._new, site) for site in self._sites)
        emits_code = is_code_emitter(self._sites[-1].compiler, self._command(self._sites[-1]).words)
        found = {}
        for function in functions:
            old, new = histories[0][function], histories[1][function]
            parting = find_parting(old, new, spellings_to_try(releases_differ, emits_code, _input(old), _input(new)))
            is_dumped = any(step.text for step in (*old, *new))
            if not every_pass and (parting.is_guess or parting.name == UNSEEN_PASSES or not is_dumped):
                continue
            found[function] = self._describe(function, parting, new) if is_dumped else self._undumped(function)
        return found

    def _dump(
        self, build: BuildRunner, functions: Collection[str], dumps: Mapping[_Site, str], every_pass: bool
    ) -> bool:
        changed = {}
        for site, path in dumps.items():
            flags = dump_flags(site.compiler, functions, self._version(build, site), every_pass)
            changed[site] = _with_flags(self._command(site), flags, Redirect((">", 2), path))
        positions = [*lines_before(self._script, self._position, self._inputs), self._position]
        lines = [_line_with(self._script.lines[at], at, changed) for at in positions]
        return not build.run_again(line for line in lines if line.pipelines).first_failure

    def _describe(self, function: str, parting: Parting, new: History) -> Attribution:
        if parting.name.endswith("Assembly Printer"):
            return Attribution(PRINTER)
        if parting.name == OUTPUT:
            # The output of an analysis is the work of the pass that prints it.
            printers = {step.name for step in new if step.name.endswith(("Printer", "PrinterPass"))}
            return Attribution(printers.pop() if len(printers) == 1 else PRINTER)
        if parting.is_guess:
            return Attribution(None, "the dumps do not show the function as it was before the first pass")
        site = self._sites[int(os.path.basename(parting.dump).partition(".")[0])]
        old_lines, new_lines = _lines(parting.old), _lines(parting.new)
        if parting.name == INPUT:
            return Attribution(FRONT_END if site.compiler is Compiler.CLANG else READER, "", old_lines, new_lines)
        builds = {"old": [self._old], "new": [self._new], "": [self._old, self._new]}[parting.only_in]
        commands = [self._printing_command(build, site, parting.name, function) for build in builds]
        return Attribution(parting.name, _ONLY_IN[parting.only_in], old_lines, new_lines, commands)

    def _undumped(self, function: str) -> Attribution:
        words = self._command(self._sites[0]).words
        if len(self._sites) == 1 and "-disable-llvm-passes" in words and "-emit-llvm" in words:
            return Attribution(FRONT_END)
        return Attribution(None, "no dump has a function of that name")

    def _printing_command(self, build: BuildRunner, site: _Site, name: str, function: str) -> str:
        pipeline = self._script.lines[site.line].pipelines[site.pipeline]
        command = _with_flags(self._command(site), print_after_flags(site.compiler, name, function), None)
        return build.pasteable([*pipeline.commands[: site.command], _silenced(command)])

    def _command(self, site: _Site) -> Command:
        return self._script.lines[site.line].pipelines[site.pipeline].commands[site.command]

    def _version(self, build: BuildRunner, site: _Site) -> int | None:
        words = self._command(site).words
        word = words[program_position(words)]
        program = build.locate(word)
        if program not in self._versions:
            records = build.run_command(Command((word, "--version"), ())).lines[0].commands
            self._versions[program] = major_version(b"".join(record.stdout for record in records))
        return self._versions[program]


def _lines_feeding(script: Script, position: int) -> list[int]:
    """The lines that make the files that one reads, and those that make theirs."""
    direct = list(sources(script))
    found = set(direct[position])
    for at in reversed(range(position)):
        if at in found:
            found.update(direct[at])
    return sorted(found - {position})


def _sites(script: Script, positions: Sequence[int]) -> Iterator[_Site]:
    for position in positions:
        for pipeline_index, pipeline in enumerate(script.lines[position].pipelines):
            for command_index, command in enumerate(pipeline.commands):
                if compiler := compiler_of(command.words):
                    yield _Site(position, pipeline_index, command_index, compiler)


def _with_flags(command: Command, flags: Sequence[str], errors: Redirect | None) -> Command:
    """The flags come last, since clang wants `-cc1` first. What follows `--` is a file."""
    end = command.words.index("--") if "--" in command.words else len(command.words)
    redirects = [redirect for redirect in command.redirects if redirect.operator[1:] != (2,)]
    if errors:
        redirects.append(errors)
    return Command((*command.words[:end], *flags, *command.words[end:]), tuple(redirects))


def _silenced(command: Command) -> Command:
    if any(redirect.operator in ((">",), (">>",)) for redirect in command.redirects):
        return command
    return Command(command.words, (*command.redirects, _DISCARD_OUTPUT))


def _line_with(line: RunLine, position: int, changed: Mapping[_Site, Command]) -> RunLine:
    """A pipeline that leads to FileCheck ends at its last compiler. What followed may have wanted its errors."""
    pipelines: list[Pipeline] = []
    for index, pipeline in enumerate(line.pipelines):
        commands = list(pipeline.commands)
        end = 0
        for site, command in changed.items():
            if (site.line, site.pipeline) == (position, index):
                commands[site.command], end = command, site.command + 1
        if any(is_checker(command.words[program_position(command.words)]) for command in commands):
            if not end:
                continue
            commands[end - 1 :] = [_silenced(commands[end - 1])]
        pipelines.append(Pipeline(pipeline.joined_by if pipelines else ";", tuple(commands)))
    return line if tuple(pipelines) == line.pipelines else with_pipelines(line, pipelines)


def _input(history: History) -> bytes:
    return next((step.text.read() for step in history if step.text), b"")


def _lines(text: DumpedText | None) -> list[str]:
    return without_save_points(text.read()).decode(errors="replace").splitlines() if text else []
