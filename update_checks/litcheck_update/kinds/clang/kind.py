"""The IR that clang prints for a test in C, C++ and their kin."""

import os
import re
import shlex
import shutil
from argparse import Namespace
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from litcheck_harness.reading.checks import CheckLine, CheckReader
from litcheck_update.generators.task import CannotGenerate, Run
from litcheck_update.kinds.clang.flags import FLAGS, SHIM_FLAGS
from litcheck_update.kinds.clang.functions import clang_command
from litcheck_update.kinds.clang.generator import (
    LEADER,
    ClangGenerator,
    ShimClangGenerator,
    StrictClangGenerator,
    UpstreamClangGenerator,
)
from litcheck_update.kinds.clang.source_text import heads
from litcheck_update.kinds.ir.kind import KIND as IR
from litcheck_update.kinds.kind import ScriptKind
from litcheck_update.kinds.llvm import names
from litcheck_update.testfile.flags import Flag
from litcheck_update.testfile.options import Options

_FIRST_WORD = re.compile(r"(?:clang|%clang(?:xx|_cc1)?)(?!\S)")


class Clang(ScriptKind):
    """It leaves the reading of output to the kind of IR, which has the same."""

    name = "clang"
    generator = "utils/update_cc_test_checks.py"
    tool = "clang"
    flags = FLAGS
    writers = (UpstreamClangGenerator, ClangGenerator, StrictClangGenerator)
    shim_writer = ShimClangGenerator
    may_quote_test = True
    shares_output = True
    sigil = IR.sigil
    local_name = IR.local_name
    has_loose_bodies = IR.has_loose_bodies

    def recognises(self, output: str) -> bool:
        return IR.recognises(output)

    def claims(self, run: Run) -> bool:
        return bool(clang_command(run)) and not run.test_path.endswith(".ll") and self.recognises(run.output)

    def takes(self, run: Run, options: Options) -> bool:
        return not run.negated and bool(clang_command(run)) and self.recognises(run.output)

    def instruction(self, line: str) -> str:
        return IR.instruction(line)

    def without_names(self, lines: Sequence[str]) -> list[str]:
        return IR.without_names(lines)

    def operation(self, code: str) -> str:
        return IR.operation(code)

    def comment_leader(self, path: str, lines: Sequence[str]) -> str:
        return LEADER

    def defined_in(self, lines: Sequence[str]) -> Collection[str]:
        return {head.name for head in heads("\n".join(lines))}

    def is_about(self, subject: str | None, function: str) -> bool:
        """By its name in the source, which stands for all its overloads."""
        name = re.escape(function.rpartition("::")[2])
        mangled = rf"_Z(?:L?{len(name)}{name}|N.*{len(name)}{name}[EIB])|\?{name}@"
        return subject is not None and (subject == function or re.match(mangled, subject) is not None)

    def checks_by_function(
        self, lines: Sequence[str], reader: CheckReader, printed: Collection[str]
    ) -> Iterator[tuple[int, CheckLine, str | None]]:
        """Only labels tell. A brace of the source ends no function of the IR."""
        return names.checks_by_function([line if reader.read(line) else "" for line in lines], reader, printed)

    def shim_flags(self) -> Sequence[Flag]:
        return (*SHIM_FLAGS, *self.flags)

    def shim_binary_flags(self) -> list[str]:
        return ["--clang"]

    def for_shim(self, flags: Namespace, output_of: Callable[[Sequence[str]], str | None]) -> ScriptKind:
        folder = getattr(flags, "llvm_bin", "")
        if not (clang := shutil.which(flags.binary or os.path.join(folder, "clang"))):
            raise CannotGenerate("Please specify --llvm-bin or --clang")
        try:
            extra = shlex.split(getattr(flags, "clang_args", ""))
        except ValueError as error:
            raise CannotGenerate(f"--clang-args: {error}") from None
        headers = (output_of([clang, "-print-file-name=include"]) or "").strip()
        frontend = ["-cc1", *(["-internal-isystem", headers, "-nostdsysteminc"] if headers else [])]
        modes = {"clang": [], "%clang": [], "%clangxx": ["--driver-mode=g++"], "%clang_cc1": frontend}
        return _ShimClang(modes, extra, clang, getattr(flags, "opt", os.path.join(folder, "opt")))


class _ShimClang(Clang):
    """LLVM's script reads no configuration, and knows three substitutions for the compiler."""

    def __init__(self, modes: Mapping[str, Sequence[str]], extra: Sequence[str], clang: str, opt: str) -> None:
        self._modes, self._extra, self._clang, self._opt = modes, extra, clang, opt

    def shim_command(self, written: str) -> str:
        first, *rest = (piece.strip() for piece in written.split("|"))
        if not (word := _FIRST_WORD.match(first)):
            return written
        clang = [shlex.join([self._clang, *self._modes[word[0]]]), first[word.end() :].strip(), shlex.join(self._extra)]
        rest = [shlex.quote(self._opt) + piece[3:] if piece.split()[:1] == ["opt"] else piece for piece in rest]
        return " | ".join([" ".join(filter(None, clang)), *rest])

    def shim_tool_in(self, commands: Sequence[str]) -> str:
        return self.tool

    def shim_preparation(self, command: str) -> str | None:
        first, *rest = command.split("|")
        is_clang = first.startswith(f"{shlex.quote(self._clang)} ")
        return None if is_clang and rest and rest[-1].lstrip().startswith("FileCheck ") else first


KIND = Clang()
