"""Generates the block of checks for a function's assembly."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from litcheck_update.generators.definitions import Scope
from litcheck_update.generators.generator import CheckGenerator
from litcheck_update.generators.layout import Layout, Site
from litcheck_update.generators.prefixes import Choice
from litcheck_update.generators.preset import Preset
from litcheck_update.generators.style import StyleChange
from litcheck_update.generators.task import Function, Run, Task
from litcheck_update.generators.text import filter_lines, split_lines
from litcheck_update.kinds.assembly import symbols
from litcheck_update.kinds.assembly.machine import machine_generator
from litcheck_update.kinds.assembly.scrub import any_return, scrub
from litcheck_update.kinds.assembly.symbols import Symbol
from litcheck_update.kinds.assembly.syntax import INSTRUCTION_SELECTION, SPIRV, Body, Syntax, first_spirv_body
from litcheck_update.kinds.assembly.triples import dumps_selection, syntax_of, triple_of
from litcheck_update.kinds.llvm.placement import DefineWalk

_WHOLE_FUNCTIONS = StyleChange("a function is checked in all its sections and funclets")
_LATER_SELECTION = re.compile(r"^Selected selection DAG: %bb\.[1-9].*", re.MULTILINE)
_DUMPED_NUMBER = re.compile(r"((?:#|//)\s*<MC(?:(Inst) #|Operand Reg:))(\d+)(?=[>\s]|\Z)")


class AssemblyGenerator(CheckGenerator):
    """It hands the runs that stop at machine IR to a generator of that."""

    separates_blocks = True

    def __init__(self, task: Task, preset: Preset) -> None:
        super().__init__(task, preset)
        self._machine = machine_generator(self)
        self._machine_runs = self._machine.task.runs
        self._symbols = {run: symbols.symbols(run.output, self.defined) for run in task.runs}
        self._dump_names: dict[str, dict[str, str]] = {"MCINST": {}, "MCREG": {}}
        self._indent = "  " if task.source.path.endswith(".mir") else ""

    def split(self, run: Run) -> list[Function]:
        if run in self._machine_runs:
            return self._machine.split(run)
        if dumps_selection(run):
            return [self._as_found(body, INSTRUCTION_SELECTION) for body in INSTRUCTION_SELECTION.bodies(run.output)]
        triple = triple_of(run, self.task.source, self.quirks)
        if not triple:
            self.warnings.append(f"RUN at line {run.line} names no target, so its checks hold only on this machine's")
        syntax = syntax_of(run, triple, self._symbols[run], self.task)
        if syntax and self.quirks.splits_by_patterns:
            bodies = first_spirv_body(run.output) if syntax is SPIRV else self._usual_bodies(run, syntax)
            return [self._as_found(body, syntax) for body in bodies]
        return list(self._by_symbols(run, syntax))

    def place(self) -> Layout:
        return DefineWalk(self).lay_out()

    def generate(self, choice: Choice, site: Site) -> list[str]:
        if choice.run in self._machine_runs:
            return self._machine.checks(choice, choice.function.body, margin=0)
        lead = f"{self._indent}{self.leader} {choice.prefix}"
        body = self._checkable(choice.function.body)
        lines = [f"{lead}-LABEL: {choice.function.head[0]}"]
        if body and not self.options.filtered:
            lines.append(f"{lead}:       {body[0]}")
            body = body[1:]
        scope = self.definitions.scope(choice.run, choice.prefix, alone=self.options.include_generated_funcs)
        directive = f"{lead}:" if self.options.filtered else f"{lead}-NEXT:"
        for line in body:
            if not line:
                lines.append(f"{lead}-EMPTY:")
            elif "<MC" in line:
                lines.append(f"{directive}  {self._with_dump_variables(line, scope)}")
            else:
                lines.append(f"{directive}  {line}")
        return lines

    def printed(self, run: Run) -> list[str]:
        if run in self._machine_runs:
            return self._machine.printed(run)
        if dumps_selection(run):
            return [body.name for body in INSTRUCTION_SELECTION.bodies(run.output)]
        return [symbol.name for symbol in self._symbols[run]]

    def reconcile(self, held: Function, new: Function) -> Function | None:
        if held.head == new.head and held.loose and held.loose == new.loose:
            return replace(new, body=held.loose)
        return None

    def instructions_in(self, run: Run) -> re.Pattern[str]:
        if run in self._machine_runs:
            return self._machine.instructions_in(run)
        return _LATER_SELECTION if dumps_selection(run) else symbols.INSTRUCTION

    def unlabelled_prefixes(self) -> set[str]:
        return super().unlabelled_prefixes() - self._machine.task.prefixes

    def insert(self, choices: Sequence[Choice], site: Site) -> None:
        """Machine IR comes last, with no separator before it."""
        super().insert([choice for choice in choices if choice.run not in self._machine_runs], site)
        super().insert([choice for choice in choices if choice.run in self._machine_runs], site)

    def _by_symbols(self, run: Run, syntax: Syntax | None) -> Iterator[Function]:
        """What LLVM's script finds is kept as it finds it, unless it runs on into another function."""
        usual = {}
        if syntax and syntax is not SPIRV:
            usual = {body.name: body for body in self._usual_bodies(run, syntax)}
        for symbol in self._symbols[run]:
            body = usual.get(symbol.name)
            if syntax and body and symbol.header <= body.span[0] and body.span[1] <= symbol.limit:
                label = symbol.name + syntax.label_end
            else:
                label = symbol.label
                body = _body(run.output, symbol.name, *symbols.body_span(run.output, symbol))
            yield self._function(body, self._label(label, symbol), syntax)

    def _usual_bodies(self, run: Run, syntax: Syntax) -> Iterator[Body]:
        """LLVM's script stops at the end of a function's first section, or before its funclets."""
        by_name = {symbol.name: symbol for symbol in self._symbols[run]}
        for body in syntax.bodies(run.output, by_name):
            start, end = body.span
            symbol = by_name.get(body.name)
            if symbol and symbols.INSTRUCTION.search(run.output, end, symbol.limit) and self._checks_whole_functions():
                body = _body(run.output, body.name, start, symbols.body_span(run.output, symbol)[1])
            yield body

    def _checks_whole_functions(self) -> bool:
        task = self.task
        return task.source.is_new or task.fill_gaps or task.style.has(_WHOLE_FUNCTIONS, usually=False)

    def _as_found(self, body: Body, syntax: Syntax) -> Function:
        return self._function(body, self.literals.escape(body.name + syntax.label_end), syntax)

    def _function(self, found: Body, label: str, syntax: Syntax | None) -> Function:
        family = syntax.family if syntax else ""
        lines = filter_lines(found.lines, self.options)
        text = scrub(self.literals.escape("\n".join(lines)), family, self.task)
        body = tuple(text.split("\n") if lines else ())
        loose = any_return(body, roughly=self.quirks.scrubs_roughly) if family == "x86" else body
        start, end = found.span
        if self.quirks.splits_by_patterns and found.name.startswith("stress") and not self._checks_whole_functions():
            # LLVM's script checks only the last line of a function with such a name.
            body = body[-1:]
            start = end - sum(len(line) + 1 for line in found.lines[-1:])
        return Function(found.name, body, (label,), loose, (start, end))

    def _label(self, usual: str, symbol: Symbol) -> str:
        if self.preset is not Preset.STRICT:
            return self.literals.escape(usual)
        label = self.literals.escape(symbol.label)
        if symbol.label.endswith(":"):
            return "{{^}}" + label
        return "{{ }}" + label if usual.endswith("(") else label

    def _checkable(self, body: Sequence[str]) -> Sequence[str]:
        """An empty line can be checked only after the line before it."""
        if self.quirks.checks_every_empty_line:
            return body
        if self.options.filtered:
            return [line for line in body if line]
        first = next((at for at, line in enumerate(body) if line), 0)
        return body[first:]

    def _with_dump_variables(self, line: str, scope: Scope) -> str:
        def variable(found: re.Match[str]) -> str:
            stem = "MCINST" if found[2] else "MCREG"
            names = self._dump_names[stem]
            name = self.definitions.lasting_mark + names.setdefault(found[3], f"{stem}{len(names) + 1}")
            if scope.variable(name):
                return f"{found[1]}[[#{name}]]"
            return f"{found[1]}[[#{scope.define(name, name)}:]]"

        return _DUMPED_NUMBER.sub(variable, line)


def _body(output: str, name: str, start: int, end: int) -> Body:
    return Body(name, split_lines(output[start:end].rstrip()), (start, end))
