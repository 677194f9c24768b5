"""Writes the block of checks for a function's assembly."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from litcheck_harness.shell.checkers import option_values
from litcheck_update.kinds.assembly import symbols
from litcheck_update.kinds.assembly.scrub import any_return, scrub
from litcheck_update.kinds.assembly.syntax import INSTRUCTION_SELECTION, SPIRV, X86, Syntax, syntax_for
from litcheck_update.kinds.llvm.base import LlvmWriter
from litcheck_update.testfile.flags import Flag
from litcheck_update.writers.definitions import Scope
from litcheck_update.writers.layout import Site
from litcheck_update.writers.prefixes import Choice
from litcheck_update.writers.task import Function, Run, Task
from litcheck_update.writers.text import filter_lines

DEFAULT_MARCH = Flag("--default-march", "default_march", "the target of RUN lines that name none")
_ARCHITECTURES = ("amdgcn", "r600", "mips", "nvptx64", "sparc", "hexagon", "ve")
_DUMPED_NUMBER = re.compile(r"((?:#|//)\s*<MC(?:(Inst) #|Operand Reg:))(\d+)(?=[>\s]|\Z)")


class AssemblyWriter(LlvmWriter):
    separates_blocks = True
    x86_return = re.compile(r"\bret[lq]\b")
    default_architecture: str | None = None
    """What an unusual -march is taken for."""

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._dump_names: dict[str, dict[str, str]] = {"MCINST": {}, "MCREG": {}}
        self._indent = "  " if task.source.path.endswith(".mir") else ""

    def printed(self, run: Run) -> list[str]:
        if self.dumps_selection(run):
            return [name for name, _ in INSTRUCTION_SELECTION.bodies(run.output)]
        return [symbol.name for symbol in self._symbols[run]]

    def functions(self, run: Run) -> list[Function]:
        syntax = self.syntax(run)
        found = list(syntax.bodies(run.output)) if syntax and syntax is not SPIRV else []
        if syntax is INSTRUCTION_SELECTION:
            return [self.function(name, self.literals.escape(f"{name}:"), body, syntax) for name, body in found]
        return list(self._every_function(run, syntax, dict(found)))

    def function(self, name: str, label: str, lines: Sequence[str], syntax: Syntax | None) -> Function:
        family = syntax.family if syntax else ""
        lines = filter_lines(lines, self.options)
        text = scrub(self.literals.escape("\n".join(lines)), family, self.options)
        body = tuple(text.split("\n") if lines else ())
        return Function(name, body, (label,), any_return(body, self.x86_return) if family == "x86" else body)

    def label(self, usual: str, symbol: symbols.Symbol) -> str:
        return self.literals.escape(usual)

    def reconcile(self, held: Function, new: Function) -> Function | None:
        if held.head == new.head and held.loose == new.loose:
            return Function(new.name, held.loose, new.head, held.loose)
        return None

    def block(self, choice: Choice, site: Site) -> list[str]:
        lead, body = f"{self._indent}{self.sign} {choice.prefix}", self.checked_lines(choice.function.body)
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
        return syntax_for(triple or "") or (X86 if re.search(r"%[re](?:ax|sp|di)\b|\bret[lq]\b", run.output) else None)

    @cached_property
    def _symbols(self) -> dict[Run, list[symbols.Symbol]]:
        return {run: symbols.symbols(run.output, self.defined) for run in self.task.runs}

    def _every_function(self, run: Run, syntax: Syntax | None, usual: dict[str, list[str]]) -> Iterator[Function]:
        """What LLVM's script finds is kept as it finds it, unless it runs on into another function."""
        labels = {symbol.label for symbol in self._symbols[run]}
        for symbol, body in symbols.bodies(run.output, self._symbols[run]):
            label, found = symbol.label, usual.get(symbol.name)
            if syntax and found is not None and not any(line.partition(":")[0] + ":" in labels for line in found):
                label, body = symbol.name + syntax.label_end, found
            yield self.function(symbol.name, self.label(label, symbol), body, syntax)

    def _dump(self, line: str, scope: Scope) -> str:
        def variable(found: re.Match[str]) -> str:
            stem = "MCINST" if found[2] else "MCREG"
            names = self._dump_names[stem]
            name = self.lasting_mark + names.setdefault(found[3], f"{stem}{len(names) + 1}")
            if scope.variable(name):
                return f"{found[1]}[[#{name}]]"
            return f"{found[1]}[[#{scope.define(name, name)}:]]"

        return _DUMPED_NUMBER.sub(variable, line)


class StrictAssemblyWriter(AssemblyWriter):
    def label(self, usual: str, symbol: symbols.Symbol) -> str:
        anchor = "{{^}}" if symbol.label.endswith(":") else "{{ }}" if usual.endswith("(") else ""
        return anchor + self.literals.escape(symbol.label)
