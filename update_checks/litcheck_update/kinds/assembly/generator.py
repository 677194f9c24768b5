"""Writes the block of checks for a function's assembly."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from litcheck_harness.shell.checkers import option_values
from litcheck_update.generators.definitions import Scope
from litcheck_update.generators.layout import Site
from litcheck_update.generators.prefixes import Choice
from litcheck_update.generators.style import Change
from litcheck_update.generators.task import Function, Run, Task
from litcheck_update.generators.text import filter_lines, split_lines
from litcheck_update.kinds.assembly import symbols
from litcheck_update.kinds.assembly.machine import MachineChecks
from litcheck_update.kinds.assembly.scrub import any_return, scrub
from litcheck_update.kinds.assembly.syntax import INSTRUCTION_SELECTION, SPIRV, X86, Body, Syntax, syntax_for
from litcheck_update.kinds.llvm.base import LlvmGenerator
from litcheck_update.testfile.flags import Flag

DEFAULT_MARCH = Flag("--default-march", "default_march", "the target of RUN lines that name none")
_WHOLE_FUNCTIONS = Change("a function is checked in all its sections and funclets")
_MORE_TARGETS = Change("more triples are known, and more shapes of label")
_LATER_SELECTION = re.compile(r"^Selected selection DAG: %bb\.[1-9].*", re.MULTILINE)
_ARCHITECTURES = ("amdgcn", "r600", "mips", "nvptx64", "sparc", "hexagon", "ve")
_DUMPED_NUMBER = re.compile(r"((?:#|//)\s*<MC(?:(Inst) #|Operand Reg:))(\d+)(?=[>\s]|\Z)")


class AssemblyGenerator(LlvmGenerator):
    separates_blocks = True
    x86_return = re.compile(r"\bret[lq]\b")
    default_architecture: str | None = None
    """What an unusual -march is taken for."""

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._dump_names: dict[str, dict[str, str]] = {"MCINST": {}, "MCREG": {}}
        self._indent = "  " if task.source.path.endswith(".mir") else ""

    def printed(self, run: Run) -> list[str]:
        if run in self.machine.runs:
            return self.machine.generator.printed(run)
        if self.dumps_selection(run):
            return [body.name for body in INSTRUCTION_SELECTION.bodies(run.output)]
        return [symbol.name for symbol in self._symbols[run]]

    def code_in(self, run: Run) -> re.Pattern[str] | None:
        if run in self.machine.runs:
            return self.machine.generator.code
        return _LATER_SELECTION if self.dumps_selection(run) else symbols.INSTRUCTION

    def functions(self, run: Run) -> list[Function]:
        if run in self.machine.runs:
            return self.machine.generator.functions(run)
        syntax = self.syntax(run)
        if syntax is INSTRUCTION_SELECTION:
            return [
                self.function(body, self.literals.escape(f"{body.name}:"), syntax) for body in syntax.bodies(run.output)
            ]
        return self.assembly_functions(run, syntax)

    def assembly_functions(self, run: Run, syntax: Syntax | None) -> list[Function]:
        """What LLVM's script finds is kept as it finds it, unless it runs on into another function."""
        usual = {body.name: body for body in self.usual_bodies(run, syntax)} if syntax and syntax is not SPIRV else {}
        functions = []
        for symbol in self._symbols[run]:
            body = usual.get(symbol.name)
            if syntax and body and symbol.header <= body.span[0] and body.span[1] <= symbol.limit:
                label = symbol.name + syntax.label_end
            else:
                label, body = symbol.label, _body(run.output, symbol.name, *symbols.body_span(run.output, symbol))
            functions.append(self.function(body, self.label(label, symbol), syntax))
        return functions

    def usual_bodies(self, run: Run, syntax: Syntax) -> Iterator[Body]:
        """LLVM's script stops at the end of a function's first section, or before its funclets."""
        by_name = {symbol.name: symbol for symbol in self._symbols[run]}
        for body in syntax.bodies(run.output, by_name):
            (start, end), symbol = body.span, by_name.get(body.name)
            if symbol and symbols.INSTRUCTION.search(run.output, end, symbol.limit) and self.checks_whole_functions():
                body = _body(run.output, body.name, start, symbols.body_span(run.output, symbol)[1])
            yield body

    def checks_whole_functions(self) -> bool:
        task = self.task
        return task.source.is_new or task.fill_gaps or task.style.has(_WHOLE_FUNCTIONS, usually=False)

    def function(self, found: Body, label: str, syntax: Syntax | None) -> Function:
        family = syntax.family if syntax else ""
        lines = filter_lines(found.lines, self.options)
        text = scrub(self.literals.escape("\n".join(lines)), family, self.task)
        body = tuple(text.split("\n") if lines else ())
        loose = any_return(body, self.x86_return) if family == "x86" else body
        return Function(found.name, body, (label,), loose, found.span)

    def label(self, usual: str, symbol: symbols.Symbol) -> str:
        return self.literals.escape(usual)

    def reconcile(self, held: Function, new: Function) -> Function | None:
        if held.head == new.head and held.loose and held.loose == new.loose:
            return replace(new, body=held.loose)
        return None

    def write(self, choices: Iterable[Choice], site: Site) -> None:
        """Machine IR comes last, with no separator before it."""
        chosen = list(choices)
        super().write([choice for choice in chosen if choice.run not in self.machine.runs], site)
        super().write([choice for choice in chosen if choice.run in self.machine.runs], site)

    def block(self, choice: Choice, site: Site) -> list[str]:
        if choice.run in self.machine.runs:
            return self.machine.generator.checks(choice, choice.function.body, margin=0)
        lead, body = f"{self._indent}{self.leader} {choice.prefix}", self.checked_lines(choice.function.body)
        filtered = self.options.filtered
        lines = [f"{lead}-LABEL: {choice.function.head[0]}"]
        if body and not filtered:
            lines.append(f"{lead}:       {body[0]}")
            body = body[1:]
        scope = self.definitions.scope(choice.run, choice.prefix, alone=self.options.include_generated_funcs)
        usual = f"{lead}:  " if filtered else f"{lead}-NEXT:  "
        for line in body:
            lines.append(usual + (self._dump(line, scope) if "<MC" in line else line) if line else f"{lead}-EMPTY:")
        return lines

    def checked_lines(self, body: Sequence[str]) -> Sequence[str]:
        """An empty line can be checked only after the line before it."""
        if self.options.filtered:
            return list(filter(None, body))
        return body[next((at for at, line in enumerate(body) if line), 0) :]

    def dumps_selection(self, run: Run) -> bool:
        return next(option_values(run.tool, "debug-only"), None) == "isel"

    def triple(self, run: Run) -> str | None:
        march: str | None = next(option_values(run.tool, "march"), self.options[DEFAULT_MARCH])
        known = (name for name in _ARCHITECTURES if march and march.startswith(name))
        return self.named_triple(run) or (march and next(known, self.default_architecture or march))

    def syntax(self, run: Run) -> Syntax | None:
        if self.dumps_selection(run):
            return INSTRUCTION_SELECTION
        if not (triple := self.triple(run)):
            self.warnings.append(f"RUN at line {run.line} names no target, so its checks hold only on this machine's")
        older, newer = syntax_for(triple or ""), syntax_for(triple or "", newer=True)
        syntax = newer if newer and newer is not older and self._takes_newer_rules(run, older, newer) else older
        return syntax or (X86 if re.search(r"%[re](?:ax|sp|di)\b|\bret[lq]\b", run.output) else None)

    @cached_property
    def _symbols(self) -> dict[Run, list[symbols.Symbol]]:
        return {run: symbols.symbols(run.output, self.defined) for run in self.task.runs}

    @cached_property
    def machine(self) -> MachineChecks:
        return MachineChecks(self)

    def _takes_newer_rules(self, run: Run, older: Syntax | None, newer: Syntax) -> bool:
        """They only find more. A function that was found by its symbol, and is labelled so, stays as it is."""
        missed = {symbol.name: symbol.label for symbol in self._symbols[run]}
        for body in older.bodies(run.output) if older and older is not SPIRV else ():
            missed.pop(body.name, None)
        if not missed or newer is SPIRV:
            return bool(missed) and self.task.follows(_MORE_TARGETS)
        gained = (body.name for body in newer.bodies(run.output, missed) if body.name in missed)
        decorated = {missed[name] for name in gained if missed[name] != f"{name}:"}
        labels = (line.partition("-LABEL: ")[2] for line in self.task.source.lines)
        return decorated.isdisjoint(labels) and self.task.follows(_MORE_TARGETS)

    def _dump(self, line: str, scope: Scope) -> str:
        def variable(found: re.Match[str]) -> str:
            stem = "MCINST" if found[2] else "MCREG"
            names = self._dump_names[stem]
            name = self.lasting_mark + names.setdefault(found[3], f"{stem}{len(names) + 1}")
            if scope.variable(name):
                return f"{found[1]}[[#{name}]]"
            return f"{found[1]}[[#{scope.define(name, name)}:]]"

        return _DUMPED_NUMBER.sub(variable, line)


class StrictAssemblyGenerator(AssemblyGenerator):
    def label(self, usual: str, symbol: symbols.Symbol) -> str:
        anchor = "{{^}}" if symbol.label.endswith(":") else "{{ }}" if usual.endswith("(") else ""
        return anchor + self.literals.escape(symbol.label)


def _body(output: str, name: str, start: int, end: int) -> Body:
    return Body(name, split_lines(output[start:end].rstrip()), (start, end))
