"""Writes what llvm-mc makes of each line directly below that line."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property, partial
from itertools import takewhile

from litcheck_harness.reading.checks import CheckReader
from litcheck_update.generators.generator import CheckGenerator
from litcheck_update.generators.layout import Layout, Site
from litcheck_update.generators.prefixes import Choice, exact_cover
from litcheck_update.generators.task import CannotGenerate, Function, Run
from litcheck_update.kinds.mc.lines import RUN_LINE, TEMPLATE, Units, is_test_line, with_template_expanded
from litcheck_update.kinds.mc.results import Attribution, Result
from litcheck_update.testfile.flags import Switch

UNIQUE = Switch("--unique", "unique", "drop repeated lines of an llvm-mc test", works_further_down=True)
SORT = Switch("--sort", "sort", "sort the lines of an llvm-mc test", works_further_down=True)
_DISASSEMBLES = re.compile(r"--?(?:disassemble|[mc]dis)")
_NUMBER = re.compile(r"(?<=<MCInst #)\d+|(?<=<MCOperand Reg:)\d+")
_INSTRUCTION_DUMP = re.compile(r"\W+ <MCInst ")


class McGenerator(CheckGenerator):
    """A line of the test is a function, whose name is its text. The head of one holds its diagnostics."""

    @cached_property
    def fillable(self) -> Collection[str]:
        return {site.name for site in self.layout.sites}

    def printed(self, run: Run) -> list[str]:
        return [function.name for function in self.functions(run) if function.head or function.body]

    def functions(self, run: Run) -> list[Function]:
        """One for each site, whether or not it prints anything."""
        results = self._results(run, self._code)
        return [self.function(site.name, results[position]) for position, site in self._places[1]]

    def function(self, name: str, result: Result) -> Function:
        return Function(name, () if result.diagnostics else result.printed, result.diagnostics)

    def lay_out(self) -> Layout:
        if not any(map(RUN_LINE.match, self.task.source.lines)):
            raise CannotGenerate(
                "checks of llvm-mc are `//` comments, as LLVM's script needs; start the RUN lines so too"
            )
        return self._places[0]

    def write_functions(self) -> None:
        printed = {run: self.functions(run) for run in self.task.runs}
        self.check_order(printed)
        for position, site in enumerate(self.layout.sites):
            self.write(self.choose({run: functions[position] for run, functions in printed.items()}, site), site)

    def check_order(self, printed: Mapping[Run, Sequence[Function]]) -> None:
        for run, functions in printed.items():
            first = next((at for at, function in enumerate(functions) if function.body), len(functions))
            if any(function.head for function in functions[first:]):
                raise CannotGenerate(
                    f"RUN at line {run.line} gives FileCheck both encodings and diagnostics, which come in no fixed "
                    "order; add -filetype=null, and check the encodings with another RUN line"
                )

    def choose(self, texts: Mapping[Run, Function], site: Site) -> list[Choice]:
        return [Choice(*chosen) for chosen in exact_cover(texts, self.sharing, self.reconcile)]

    def write(self, choices: Iterable[Choice], site: Site) -> None:
        """One at a time, since a check of a diagnostic counts the lines above it."""
        for choice in choices:
            super().write([choice], site)

    def block(self, choice: Choice, site: Site) -> list[str]:
        lead, escape = f"{self.leader} {choice.prefix}", self.literals.escape
        below = len(self.insertions[site.at]) + site.at - (site.end or site.at)
        lines = [f"{lead}: :[[@LINE-{below + n}]]{escape(text)}" for n, text in enumerate(choice.function.head, 1)]
        defined: set[str] = set()
        for position, line in enumerate(choice.function.body):
            text = _NUMBER.sub(partial(self._variable, defined), escape(line))
            lines.append(f"{lead}{'-NEXT' * bool(position)}: {text}{'{{$}}' * bool(_INSTRUCTION_DUMP.match(line))}")
        return lines

    def code_lines(self, layout: Layout) -> list[str]:
        """The test without its old checks."""
        lines, has_template = [], TEMPLATE in self.task.source.lines
        for line, options in zip(self.task.source.lines, self.task.source.options_at, strict=True):
            if options.enabled and (check := self.own.read(line)):
                layout.drop(line, check)
            elif not options.enabled or has_template or self.keeps(line):
                lines.append(line)
        return lines

    def keeps(self, line: str) -> bool:
        return True

    def site_below(self, lines: Sequence[str], at: int) -> int:
        """Other checks may count lines too, so they stay next to theirs."""
        others = CheckReader(self.task.all_prefixes, self.leader)
        return at + 1 + sum(1 for _ in takewhile(others.read, (lines[n] for n in range(at + 1, len(lines)))))

    def drop_repeats(self, units: Units) -> None:
        units.drop_repeats(by_first_line=False)

    @cached_property
    def _code(self) -> list[str]:
        return [line for line in self.layout.lines if is_test_line(line, self.leader)]

    @cached_property
    def _places(self) -> tuple[Layout, list[tuple[int, Site]]]:
        """The layout, and each site with the position of its line among those that the tool is given."""
        layout = Layout()
        lines = self.code_lines(layout)
        layout.lines = lines = self._arranged(with_template_expanded(lines) or lines)
        source = self.task.source
        disabled = {line for line, options in zip(source.lines, source.options_at, strict=True) if not options.enabled}
        code = (at for at, line in enumerate(lines) if is_test_line(line, self.leader))
        places = [
            (position, Site(lines[at].strip(), self.site_below(lines, at), self.options, end=at + 1))
            for position, at in enumerate(code)
            if lines[at] not in disabled
        ]
        layout.sites = [site for _, site in places]
        return layout, places

    def _arranged(self, lines: list[str]) -> list[str]:
        options, units = self.task.source.final_options, Units(lines, self.leader)
        if options[UNIQUE]:
            self.drop_repeats(units)
        if options[SORT]:
            encodings = self._encodings([line for line in lines if is_test_line(line, self.leader)])
            units.sort(lambda line: encodings.get(line, line))
        return units.lines()

    def _encodings(self, code: Sequence[str]) -> dict[str, str]:
        """Bytes are sorted by the instruction that they stand for."""
        texts: dict[str, list[str]] = {}
        for run in filter(_disassembles, self.task.runs):
            for line, result in zip(code, self._results(run, code), strict=True):
                if "encoding:" in (text := "\n".join(result.printed)) and not result.diagnostics:
                    texts.setdefault(line, []).append(text)
        return {line: min(found) for line, found in texts.items()}

    def _results(self, run: Run, code: Sequence[str]) -> list[Result]:
        tools = self.task.tools
        command = tuple(word for argv in (*run.pipeline, run.checker) for word in argv if word != run.test_path)
        if (key := (__name__, command, tuple(code))) not in tools.memory:
            if not run.pipeline:
                raise CannotGenerate(
                    f"RUN at line {run.line} must pipe llvm-mc into FileCheck to get checks of this kind"
                )
            tools.memory[key] = Attribution(partial(tools.rerun, run), _disassembles(run)).results(code)
        results: list[Result] = tools.memory[key]
        return results

    def _variable(self, defined: set[str], number: re.Match[str]) -> str:
        """The numbers of opcodes and registers change whenever one is added to the target."""
        stem = "MCINST" if number.string.endswith("#", 0, number.start()) else "MCREG"
        names = self._variables.setdefault(stem, {})
        name = names.setdefault(number[0], f"{stem}{len(names) + 1}")
        is_new = name not in defined
        defined.add(name)
        return f"[[#{name}{':' * is_new}]]"

    @cached_property
    def _variables(self) -> dict[str, dict[str, str]]:
        return {}


def _disassembles(run: Run) -> bool:
    return any(_DISASSEMBLES.fullmatch(word) for argv in run.pipeline[:1] for word in argv)
