"""Generates the checks of what llvm-mc makes of each line, directly below that line."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, partial

from litcheck_harness.reading.checks import CheckReader
from litcheck_harness.reading.comments import USUAL_LEADERS, run_line_leader
from litcheck_update.generators.generator import CheckGenerator
from litcheck_update.generators.layout import Layout, Site
from litcheck_update.generators.plan import Slot
from litcheck_update.generators.prefixes import Choice, exact_cover
from litcheck_update.generators.preset import Preset
from litcheck_update.generators.task import CannotGenerate, Function, Run, Task
from litcheck_update.kinds.mc.lines import Units, is_test_line, with_template_expanded
from litcheck_update.kinds.mc.results import LineOutput, OutputSplitter
from litcheck_update.testfile.flags import Switch
from litcheck_update.testfile.options import NEWER_SCRIPTS

UNIQUE = Switch("--unique", "unique", "drop repeated lines of an llvm-mc test", works_further_down=True)
SORT = Switch("--sort", "sort", "sort the lines of an llvm-mc test", works_further_down=True)

_DISASSEMBLES = re.compile(r"--?(?:disassemble|[mc]dis)")
_NUMBER = re.compile(r"(?<=<MCInst #)\d+|(?<=<MCOperand Reg:)\d+")
_INSTRUCTION_DUMP = re.compile(r"\W+ <MCInst ")


class McGenerator(CheckGenerator):
    """A line of the test is a function, whose name is its text. The head of one holds its diagnostics."""

    def __init__(self, task: Task, preset: Preset) -> None:
        super().__init__(task, preset)
        self._chosen: set[str] = set()
        self._variables: dict[str, dict[str, str]] = {"MCINST": {}, "MCREG": {}}
        self._positions: list[int] = []
        """For each site, the position of its line among those that the tool is given."""

    def split(self, run: Run) -> list[Function]:
        """One for each site, whether or not it prints anything."""
        results = self._results(run, self._code_in(self.layout.lines))
        functions = []
        for site, position in zip(self.layout.sites, self._positions, strict=True):
            printed, diagnostics = results[position]
            if self.quirks.splits_by_patterns:
                diagnostics = diagnostics[:1]
            functions.append(Function(site.name, () if diagnostics else printed, diagnostics))
        return functions

    def place(self) -> Layout:
        source = self.task.source
        if run_line_leader(source.lines) not in USUAL_LEADERS:
            raise CannotGenerate(
                "checks of llvm-mc are `//` comments, as LLVM's script needs; start the RUN lines so too"
            )
        lines = []
        disabled = set()
        for line, options in zip(source.lines, source.options_at, strict=True):
            if not options.enabled:
                disabled.add(line)
            if not (options.enabled and self.own.read(line)):
                lines.append(line)
        layout = Layout(self._arranged(with_template_expanded(lines) or lines))
        code = [at for at, line in enumerate(layout.lines) if is_test_line(line, self.leader)]
        for position, at in enumerate(code):
            line = layout.lines[at]
            if line not in disabled:
                layout.sites.append(Site(line.strip(), self._site_below(layout.lines, at), self.options, end=at + 1))
                self._positions.append(position)
        return layout

    def generate(self, choice: Choice, site: Site) -> list[str]:
        lead, escape = f"{self.leader} {choice.prefix}", self.literals.escape
        lines_between = len(self.insertions[site.at]) + site.at - (site.end or site.at)
        lines = []
        for distance, diagnostic in enumerate(choice.function.head, lines_between + 1):
            lines.append(f"{lead}: :[[@LINE-{distance}]]{escape(diagnostic)}")
        defined: set[str] = set()
        directive = lead
        for line in choice.function.body:
            text = _NUMBER.sub(partial(self._variable, defined), escape(line))
            if _INSTRUCTION_DUMP.match(line):
                text += "{{$}}"
            lines.append(f"{directive}: {text}")
            directive = f"{lead}-NEXT"
        return lines

    def printed(self, run: Run) -> list[str]:
        return [function.name for function in self.functions(run) if function.head or function.body]

    def unlabelled_prefixes(self) -> set[str]:
        return set(self.task.prefixes - self._chosen)

    def plan(self) -> Iterator[Slot]:
        if not self.quirks.takes_first_prefix:
            self._refuse_mixed_streams()
        for position, site in enumerate(self.layout.sites):
            texts = {run: self.functions(run)[position] for run in self.task.runs}
            if self.quirks.takes_first_prefix:
                choices = self._choose_as_upstream(texts)
            else:
                choices = [Choice(*chosen) for chosen in exact_cover(texts, self.sharing, self.reconcile)]
            # One at a time, since a check of a diagnostic counts the lines above it.
            for choice in choices:
                self._chosen.add(choice.prefix)
                yield Slot([choice], site)

    def _refuse_mixed_streams(self) -> None:
        for run in self.task.runs:
            has_printed = False
            for function in self.functions(run):
                if function.head and has_printed:
                    raise CannotGenerate(
                        f"RUN at line {run.line} gives FileCheck both encodings and diagnostics, which come in no "
                        "fixed order; add -filetype=null, and check the encodings with another RUN line"
                    )
                has_printed = has_printed or bool(function.body)

    def _choose_as_upstream(self, texts: Mapping[Run, Function]) -> list[Choice]:
        """A prefix that holds covers its runs even where it is not chosen."""
        covered: set[Run] = set()
        choices = []
        for prefix in self._by_weight:
            first, *others = runs = self.sharing[prefix]
            if first in texts and all(texts.get(other) == texts[first] for other in others):
                if covered.isdisjoint(runs):
                    choices.append(Choice(prefix, first, texts[first]))
                covered.update(runs)
        if self._sorts_prefixes:
            choices.sort(key=lambda choice: choice.prefix)
        return choices

    @cached_property
    def _by_weight(self) -> list[str]:
        return sorted(self.sharing, key=lambda prefix: -len(self.sharing[prefix]))

    @cached_property
    def _sorts_prefixes(self) -> bool:
        """The script has done so since LLVM 21, and no NOTE line tells which ran. The old checks may."""
        votes = 0
        above = None
        for check in map(self.own.read, self.task.source.lines):
            if check and above and check.prefix != above.prefix:
                votes += above.prefix < check.prefix
                votes -= self._by_weight.index(above.prefix) < self._by_weight.index(check.prefix)
            above = check
        return votes > 0 if votes else self.options.version >= NEWER_SCRIPTS

    def _site_below(self, lines: Sequence[str], at: int) -> int:
        """Other checks may count lines too, so they stay next to theirs."""
        below = at + 1
        if not self.quirks.places_by_patterns:
            while below < len(lines) and self._any_checks.read(lines[below]):
                below += 1
        return below

    @cached_property
    def _any_checks(self) -> CheckReader:
        return CheckReader(self.task.all_prefixes, self.leader)

    def _code_in(self, lines: Sequence[str]) -> list[str]:
        return [line for line in lines if is_test_line(line, self.leader)]

    def _arranged(self, lines: list[str]) -> list[str]:
        options = self.task.source.final_options
        units = Units(lines, self.leader)
        if options[UNIQUE]:
            units.drop_repeats()
        if options[SORT]:
            encodings = self._encodings(self._code_in(lines))
            units.sort(lambda line: encodings.get(line, line))
        return units.lines()

    def _encodings(self, code: Sequence[str]) -> dict[str, str]:
        """Bytes are sorted by the instruction that they stand for."""
        texts: dict[str, list[str]] = {}
        for run in filter(_disassembles, self.task.runs):
            for line, result in zip(code, self._results(run, code), strict=True):
                text = "\n".join(result.printed)
                if "encoding:" in text and not result.diagnostics:
                    texts.setdefault(line, []).append(text)
        return {line: min(found) for line, found in texts.items()}

    def _results(self, run: Run, code: Sequence[str]) -> list[LineOutput]:
        if not run.pipeline:
            raise CannotGenerate(f"RUN at line {run.line} must pipe llvm-mc into FileCheck to get checks of this kind")
        tools = self.task.tools
        command = tuple(word for argv in (*run.pipeline, run.checker) for word in argv if word != run.test_path)
        key = (__name__, command, tuple(code))
        if key not in tools.memory:
            tools.memory[key] = OutputSplitter(partial(tools.rerun, run), _disassembles(run)).results(code)
        results: list[LineOutput] = tools.memory[key]
        return results

    def _variable(self, defined: set[str], number: re.Match[str]) -> str:
        """The numbers of opcodes and registers change whenever one is added to the target."""
        stem = "MCINST" if number.string.endswith("#", 0, number.start()) else "MCREG"
        names = self._variables[stem]
        name = names.setdefault(number[0], f"{stem}{len(names) + 1}")
        if name in defined:
            return f"[[#{name}]]"
        defined.add(name)
        return f"[[#{name}:]]"


def _disassembles(run: Run) -> bool:
    return bool(run.pipeline) and any(map(_DISASSEMBLES.fullmatch, run.pipeline[0]))
