"""The kind and the writers from which those for tests of IR and machine IR start."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property

from litcheck_harness.reading.checks import CheckLine, CheckReader
from litcheck_harness.shell.checkers import option_values
from litcheck_update.kinds.kind import ScriptKind
from litcheck_update.kinds.llvm import names
from litcheck_update.kinds.llvm.placement import DefineWalk, UpstreamWalk
from litcheck_update.testfile.options import Options
from litcheck_update.writers.layout import Layout
from litcheck_update.writers.task import Run
from litcheck_update.writers.upstream import UpstreamWriter
from litcheck_update.writers.writer import Writer

_TRIPLE_LINE = re.compile(r'\s*target\s+triple\s*=\s*"([^"]+)"')


class LlvmKind(ScriptKind):
    inert_signs: Sequence[str] = (";",)
    inert_tools = ("opt", "llc")

    def could_write(self, check: CheckLine, previous: CheckLine | None, options: Options) -> bool:
        if check.suffix in ("NEXT", "EMPTY"):
            return previous is not None
        if not check.suffix and not check.literal:
            return self.could_skip_to(check.text, previous, options)
        return super().could_write(check, previous, options) and not check.text.startswith("declare ")

    def could_skip_to(self, text: str, previous: CheckLine | None, options: Options) -> bool:
        """Whether its generator might have made a plain check of this text."""
        return previous is not None and (options.filtered or previous.suffix == "LABEL")

    def could_be_block(self, checks: Sequence[CheckLine], options: Options) -> bool:
        return bool(options.filters) or any(check.suffix == "NEXT" or "%bb." in check.text for check in checks)

    def comment_sign(self, path: str, lines: Sequence[str]) -> str:
        """LLVM's scripts go by the file's name. Where that means nothing to them, its RUN lines tell."""
        by_name = {".ll": ";", ".mir": "#", ".txt": "#", ".s": "//"}.get(os.path.splitext(path)[1])
        return by_name or (super().comment_sign(path, lines) if any("RUN:" in line for line in lines) else "") or ";"

    def defined_in(self, lines: Sequence[str]) -> Collection[str]:
        return set(filter(None, map(names.defined_name, lines)))

    def tidied(self, line: str) -> str:
        return line.rstrip()

    def subjects(
        self, lines: Sequence[str], reader: CheckReader, printed: Collection[str]
    ) -> Iterator[tuple[int, CheckLine, str | None]]:
        return names.subjects(lines, reader, printed)


class LlvmWriter(Writer):
    walk: type[DefineWalk] = DefineWalk

    @property
    def sign(self) -> str:
        """In a file of YAML too, the functions are written in LLVM's syntax."""
        return ";"

    @cached_property
    def defined(self) -> Collection[str]:
        return set(filter(None, map(names.defined_name, self.task.source.lines)))

    @cached_property
    def fillable(self) -> Collection[str]:
        if self.options.include_generated_funcs:
            return self.printed_names
        lines = zip(self.task.source.lines, self.task.source.options_at, strict=True)
        defined = ((names.defined_name(line), options) for line, options in lines if options.enabled)
        selected = {name for name, options in defined if name and options.function in (None, name)}
        return selected | {site.name for site in self.layout.sites if not site.frozen}

    def lay_out(self) -> Layout:
        walk = self.walk(self.task.source, self.own, self.printed_names)
        return walk.lay_out_at_end() if self.options.include_generated_funcs else walk.lay_out()

    def checks_empty_lines(self) -> bool:
        """After a filter, the line before an empty one may be unchecked."""
        return not self.options.filtered

    def named_triple(self, run: Run) -> str | None:
        lines = (line for line in self.task.source.lines if "triple" in line)
        in_test = (found[1] for found in map(_TRIPLE_LINE.fullmatch, lines) if found)
        return next(option_values(run.tool, "mtriple", "triple"), None) or next(in_test, None)


class UpstreamLlvmWriter(UpstreamWriter, LlvmWriter):
    walk: type[DefineWalk] = UpstreamWalk

    def checks_empty_lines(self) -> bool:
        return True
