"""One command of a test, cut loose from it: a compiler, its flags, and the input that it got."""

import os
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from litcheck_harness.passes.builds import BuildRunner, with_pipelines
from litcheck_harness.passes.compilers import Compiler, compiler_of, program_position
from litcheck_harness.shell.checkers import option_values
from litcheck_harness.shell.syntax import Command, Pipeline, Redirect
from litcheck_harness.shell.unparse import command_text
from litcheck_harness.suite.script import RunLine
from litcheck_harness.system.current import host

_LEADERS = {".ll": ";", ".mir": "#", ".mlir": "//"}
_MERGE_ERRORS = Redirect((">&", 2), "1")
_NAMES_ITS_FILE = re.compile(rb"^ *(?:; ModuleID =|source_filename =).*\n+", re.MULTILINE)
_BITCODE = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
_SOURCE = "SOURCE"


@dataclass(frozen=True)
class LoneCompilation:
    program: str
    flags: tuple[str, ...]
    """Without the input and the output."""
    input: bytes
    suffix: str
    prints_to_errors: bool
    """Whether what is checked comes through `2>&1`, as the result of an analysis does."""

    def with_input(self, part: bytes) -> "LoneCompilation":
        """For one part of a split input. The reducer drops comments, and with them any `expected-error`."""
        dropped = ("split-input-file", "verify-diagnostics")
        return replace(self, input=part, flags=tuple(flag for flag in self.flags if flag.lstrip("-") not in dropped))

    def command(self, source: str, program: str | None = None) -> Command:
        words = [program or self.program, *self.flags]
        redirects = []
        if self.suffix == ".ll":
            redirects.append(Redirect(("<",), source))
        else:
            words += [source, "-o", "-"]
        if self.prints_to_errors:
            redirects.append(_MERGE_ERRORS)
        return Command(tuple(words), tuple(redirects))

    def as_test(self, text: bytes, is_checked: bool) -> bytes:
        command = command_text(self.command(_SOURCE, host.program_name(self.program)))
        before, _, after = command.replace("%", "%%").rpartition(_SOURCE)
        checker = " | FileCheck %s" if is_checked else ""
        heading = f"{_LEADERS[self.suffix]} RUN: {before}%s{after}{checker}\n\n"
        return os.fsencode(heading) + without_file_name(text).strip(b"\n") + b"\n"


def without_file_name(text: bytes) -> bytes:
    return _NAMES_ITS_FILE.sub(b"", text)


def compilations_in(line: RunLine, build: BuildRunner) -> Iterator[tuple[Command, LoneCompilation]]:
    """Those of opt, llc and mlir-opt. The lines before have run, so the files that they make are there."""
    for pipeline in line.pipelines:
        for index, command in enumerate(pipeline.commands):
            compiler = compiler_of(command.words)
            if compiler is None or compiler is Compiler.CLANG:
                continue
            program, *arguments = command.words[program_position(command.words) :]
            arguments = _without_output(arguments)
            file = _input_file(arguments, command.redirects, build.script.cwd)
            if file:
                text = Path(build.script.cwd, file).read_bytes()
            elif index:
                text = _piped(line, pipeline.commands[:index], build)
            else:
                continue
            if text.startswith(_BITCODE):
                text = _disassembled(text, program, build)
            flags = [word for word in arguments if word not in (file, "-")]
            if compiler is Compiler.OPT and not {"-S", "-disable-output"} & set(flags):
                flags.append("-S")
            suffix = _suffix(compiler, flags, file or "")
            merges = _MERGE_ERRORS in command.redirects
            yield command, LoneCompilation(program, tuple(flags), text, suffix, merges)


def _without_output(arguments: Sequence[str]) -> list[str]:
    kept = []
    words = iter(arguments)
    for word in words:
        if word in ("-o", "--o"):
            next(words, None)
        elif not word.startswith(("-o=", "--o=")):
            kept.append(word)
    return kept


def _input_file(arguments: Sequence[str], redirects: Sequence[Redirect], cwd: str) -> str | None:
    for redirect in redirects:
        if redirect.operator == ("<",):
            return redirect.target
    for word in reversed(arguments):
        is_plugin = word.endswith((".so", ".dylib", ".dll"))
        if not word.startswith("-") and not is_plugin and os.path.isfile(os.path.join(cwd, word)):
            return word
    return None


def _piped(line: RunLine, commands: Sequence[Command], build: BuildRunner) -> bytes:
    with tempfile.TemporaryDirectory(prefix="litcheck-") as folder:
        file = Path(folder, "piped")
        file.touch()
        *first, last = commands
        last = Command(last.words, (Redirect((">",), str(file)), *last.redirects))
        build.run([with_pipelines(line, [Pipeline(";", (*first, last))])])
        return file.read_bytes()


def _disassembled(bitcode: bytes, program: str, build: BuildRunner) -> bytes:
    """A reducer that is given bitcode proposes bitcode, and a test is text."""
    opt = re.sub(r"llc(?=[-\d]*$)", "opt", program)
    with tempfile.TemporaryDirectory(prefix="litcheck-") as folder:
        binary, text = Path(folder, "input.bc"), Path(folder, "input.ll")
        binary.write_bytes(bitcode)
        build.run_command(Command((opt, "-S", str(binary), "-o", str(text)), ()))
        return text.read_bytes() if text.exists() else b""


def _suffix(compiler: Compiler, flags: Sequence[str], file: str) -> str:
    if compiler is Compiler.MLIR_OPT:
        return ".mlir"
    return ".mir" if file.endswith(".mir") or "mir" in option_values(flags, "x") else ".ll"
