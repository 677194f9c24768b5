"""The kind and the writers from which those for tests of IR and machine IR start."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from litcheck_harness.reading.checks import CheckLine, CheckReader
from litcheck_harness.reading.note import Note, find_note
from litcheck_harness.shell.checkers import option_values
from litcheck_update.generators.generator import CheckGenerator
from litcheck_update.generators.layout import Layout
from litcheck_update.generators.task import Run
from litcheck_update.generators.upstream import UpstreamGenerator
from litcheck_update.kinds.kind import ScriptKind
from litcheck_update.kinds.llvm import names, other_languages
from litcheck_update.kinds.llvm.placement import DefineWalk, UpstreamWalk
from litcheck_update.testfile.options import Options, Settings
from litcheck_update.testfile.source import Source

_TRIPLE_LINE = re.compile(r'\s*target\s+triple\s*=\s*"([^"]+)"')
_FUNCTION_LABEL = re.compile(r"(?:define .*)?@[^\s(]+(?:\(.*)?|name: .+|'.+'|(?!L[A-Z]{2}|Lfunc)[A-Za-z_][\w.$]*:")


class LlvmKind(ScriptKind):
    ignored_leaders: Sequence[str] = (";",)
    tools_that_ignore_comments = ("opt", "llc")

    def could_write(self, check: CheckLine, previous: CheckLine | None, options: Options) -> bool:
        if check.suffix in ("NEXT", "EMPTY"):
            return previous is not None
        if not check.suffix and not check.literal:
            return self.could_skip_to(check.text, previous, options)
        return super().could_write(check, previous, options) and not check.text.startswith("declare ")

    def could_skip_to(self, text: str, previous: CheckLine | None, options: Options) -> bool:
        """Whether its generator might have made a plain check of this text."""
        return previous is not None and (options.filtered or previous.suffix == "LABEL")

    def could_label_a_function(self, label: str) -> bool:
        return _FUNCTION_LABEL.fullmatch(label.strip()) is not None

    def could_be_block(self, checks: Sequence[CheckLine], options: Options) -> bool:
        return bool(options.filters) or any(check.suffix == "NEXT" or "%bb." in check.text for check in checks)

    def comment_leader(self, path: str, lines: Sequence[str]) -> str:
        """LLVM's scripts go by the file's name. Where that means nothing to them, its RUN lines tell."""
        by_name = {".ll": ";", ".mir": "#", ".txt": "#", ".s": "//"}.get(os.path.splitext(path)[1])
        return by_name or (super().comment_leader(path, lines) if any("RUN:" in line for line in lines) else "") or ";"

    def defined_in(self, lines: Sequence[str]) -> Collection[str]:
        return set(filter(None, map(names.defined_name, lines)))

    def wrote(self, note: Note) -> bool:
        return super().wrote(note) or note.generator == self._own_generator

    def read(self, path: str, lines: Sequence[str], given: Settings) -> Source:
        """LLVM's script would ruin a test in another language, so there the NOTE line does not name it."""
        source, note = super().read(path, lines, given), find_note(lines)
        is_the_scripts = source.options.include_generated_funcs or (note and super().wrote(note))
        if is_the_scripts or path.endswith((".ll", ".mir")) or any(map(names.defined_name, lines)):
            return source
        *above, new_note = source.heading
        heading = [*above, new_note.replace(self.generator, self._own_generator, 1)]
        return replace(
            source, heading=heading, keeps_note=list(lines[: len(heading)]) == heading, is_other_language=True
        )

    @property
    def _own_generator(self) -> str:
        return f"litcheck update --kind={self.name}"

    def tidied(self, line: str) -> str:
        return line.rstrip()

    def checks_by_function(
        self, lines: Sequence[str], reader: CheckReader, printed: Collection[str]
    ) -> Iterator[tuple[int, CheckLine, str | None]]:
        return names.checks_by_function(lines, reader, printed)


class LlvmGenerator(CheckGenerator):
    walk: type[DefineWalk] = DefineWalk

    @property
    def leader(self) -> str:
        """In a file of YAML too, the functions are written in LLVM's syntax."""
        return self.task.source.leader if self.task.source.is_other_language else ";"

    @cached_property
    def defined(self) -> Collection[str]:
        return set(filter(None, map(names.defined_name, self.task.source.lines)))

    @cached_property
    def fillable(self) -> Collection[str]:
        if self.options.include_generated_funcs or self.task.source.is_other_language:
            return self.printed_names
        lines = zip(self.task.source.lines, self.task.source.options_at, strict=True)
        defined = ((names.defined_name(line), options) for line, options in lines if options.enabled)
        selected = {name for name, options in defined if name and options.function in (None, name)}
        return selected | {site.name for site in self.layout.sites if not site.frozen}

    def lay_out(self) -> Layout:
        if self.task.source.is_other_language:
            printed = [name for names in self.printed_by.values() for name in names]
            return other_languages.lay_out(self.task.source, self.own, printed)
        walk = self.walk(self.task.source, self.own, self.printed_names)
        return walk.lay_out_at_end() if self.options.include_generated_funcs else walk.lay_out()

    def checks_empty_lines(self) -> bool:
        """After a filter, the line before an empty one may be unchecked."""
        return not self.options.filtered

    def named_triple(self, run: Run) -> str | None:
        lines = (line for line in self.task.source.lines if "triple" in line)
        in_test = (found[1] for found in map(_TRIPLE_LINE.fullmatch, lines) if found)
        return next(option_values(run.tool, "mtriple", "triple"), None) or next(in_test, None)


class UpstreamLlvmGenerator(UpstreamGenerator, LlvmGenerator):
    walk: type[DefineWalk] = UpstreamWalk

    def checks_empty_lines(self) -> bool:
        return True
