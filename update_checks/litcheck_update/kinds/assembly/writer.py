"""Writes the block of checks for a function's assembly."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from litcheck_harness.shell.checkers import option_values
from litcheck_update.drafting.coverage import defined_name
from litcheck_update.drafting.definitions import Definitions, Scope
from litcheck_update.drafting.layout import Site
from litcheck_update.drafting.prefixes import Choice
from litcheck_update.drafting.task import CannotWrite, Care, Function, Run, Task
from litcheck_update.drafting.text import filter_lines
from litcheck_update.drafting.writer import Writer
from litcheck_update.kinds.assembly import symbols
from litcheck_update.kinds.assembly.scrub import any_return, scrub
from litcheck_update.kinds.assembly.syntax import (
    INSTRUCTION_SELECTION,
    SPIRV,
    X86,
    Syntax,
    first_spirv_body,
    syntax_for,
)

_TRIPLE_LINE = re.compile(r'\s*target\s+triple\s*=\s*"([^"]+)"')
_ARCHITECTURES = ("amdgcn", "r600", "mips", "nvptx64", "sparc", "hexagon", "ve")
_DUMPED_NUMBER = re.compile(r"((?:#|//)\s*<MC(?:(Inst) #|Operand Reg:))(\d+)(?=[>\s]|\Z)")


def named_triple(run: Run, lines: Sequence[str]) -> str | None:
    in_test = (found[1] for line in lines if "triple" in line and (found := _TRIPLE_LINE.fullmatch(line)))
    return next(option_values(run.tool, "mtriple", "triple"), None) or next(in_test, None)


class AssemblyWriter(Writer):
    separator = ";"

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._definitions = Definitions(task)
        self._dump_names: dict[str, dict[str, str]] = {"MCINST": {}, "MCREG": {}}
        self._indent = "  " if task.source.path.endswith(".mir") else ""

    def printed(self, run: Run) -> list[str]:
        if self._dumps_selection(run):
            return [name for name, _ in INSTRUCTION_SELECTION.bodies(run.output)]
        return [symbol.name for symbol in self._symbols[run]]

    def functions(self, run: Run) -> list[Function]:
        syntax = self._syntax(run)
        found = list(first_spirv_body(run.output) if syntax is SPIRV else syntax.bodies(run.output)) if syntax else []
        if syntax and (syntax is INSTRUCTION_SELECTION or not self.task.repairs):
            return [self._function(name, name + syntax.label_end, body, syntax) for name, body in found]
        return list(self._every_function(run, syntax, {} if syntax is SPIRV else dict(found)))

    def reconcile(self, held: Function, new: Function) -> Function | None:
        if held.head == new.head and held.loose == new.loose:
            return Function(new.name, held.loose, new.head, held.loose)
        return None

    def block(self, choice: Choice, site: Site) -> list[str]:
        lead, body = f"{self._indent}; {choice.prefix}", choice.function.body
        filtered = self.options.filtered
        lines = [f"{lead}-LABEL: {choice.function.head[0]}"]
        if self.task.repairs and body and (filtered or not body[0]):
            body = tuple(filter(None, body)) if filtered else body[next((i for i, x in enumerate(body) if x), 0) :]
        if body and not filtered:
            lines.append(f"{lead}:       {body[0]}")
            body = body[1:]
        scope = self._definitions.scope(choice.run, choice.prefix, alone=self.options.include_generated_funcs)
        usual = f"{lead}:  " if filtered else f"{lead}-NEXT:  "
        for line in body:
            lines.append(usual + (self._dump(line, scope) if "<MC" in line else line) if line else f"{lead}-EMPTY:")
        return lines

    @cached_property
    def _symbols(self) -> dict[Run, list[symbols.Symbol]]:
        defined = set(filter(None, map(defined_name, self.task.source.lines)))
        return {run: symbols.symbols(run.output, defined) for run in self.task.runs}

    def _every_function(self, run: Run, syntax: Syntax | None, usual: dict[str, list[str]]) -> Iterator[Function]:
        """What LLVM's script finds is kept as it finds it, unless it runs on into another function."""
        labels = {symbol.label for symbol in self._symbols[run]}
        for symbol, body in symbols.bodies(run.output, self._symbols[run]):
            label, found = symbol.label, usual.get(symbol.name)
            if syntax and found is not None and not any(line.partition(":")[0] + ":" in labels for line in found):
                label, body = symbol.name + syntax.label_end, found
            if self.task.care is Care.STRICT:
                label = (
                    "{{^}}" if symbol.label.endswith(":") else "{{ }}" if label.endswith("(") else ""
                ) + symbol.label
            yield self._function(symbol.name, label, body, syntax)

    def _function(self, name: str, label: str, lines: Sequence[str], syntax: Syntax | None) -> Function:
        family = syntax.family if syntax else ""
        lines = filter_lines(lines, self.options)
        text = scrub(self.literals.escape("\n".join(lines)), family, self.options)
        body = tuple(text.split("\n") if lines else ())
        loose = any_return(body, whole_words=self.task.repairs) if family == "x86" else body
        if name.startswith("stress") and not self.task.repairs:
            body = body[-1:]
        return Function(name, body, (label if label.startswith("{{") else self.literals.escape(label),), loose)

    def _dumps_selection(self, run: Run) -> bool:
        deciding = self.task.runs[-1] if self.task.care is Care.UPSTREAM else run
        return next(option_values(deciding.tool, "debug-only"), None) == "isel"

    def _syntax(self, run: Run) -> Syntax | None:
        if self._dumps_selection(run):
            return INSTRUCTION_SELECTION
        triple = named_triple(run, self.task.source.lines)
        march = next(option_values(run.tool, "march"), self.options.default_march)
        if march and not triple:
            triple = next(
                (name for name in _ARCHITECTURES if march.startswith(name)), march if self.task.repairs else "x86"
            )
        syntax = syntax_for(triple or "")
        if self.task.care is Care.UPSTREAM and not syntax:
            raise CannotWrite(f"Triple '{triple}' is not supported" if triple else "no triple and no -march")
        if not triple:
            self.warnings.append(f"RUN at line {run.line} names no target, so its checks hold only on this machine's")
        return syntax or (X86 if re.search(r"%[re](?:ax|sp|di)\b|\bret[lq]\b", run.output) else None)

    def _dump(self, line: str, scope: Scope) -> str:
        def variable(found: re.Match[str]) -> str:
            stem = "MCINST" if found[2] else "MCREG"
            names = self._dump_names[stem]
            name = names.setdefault(found[3], f"{stem}{len(names) + 1}")
            if self.task.repairs and any(run.has_flag("enable-var-scope") for run in self.task.runs):
                name = f"${name}"
            if scope.variable(name):
                return f"{found[1]}[[#{name}]]"
            return f"{found[1]}[[#{scope.define(name, name)}:]]"

        return _DUMPED_NUMBER.sub(variable, line)
