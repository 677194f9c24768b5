"""Writes the block of checks for a machine function."""

import re
from collections.abc import Iterator

from litcheck_harness.shell.checkers import option_values
from litcheck_update.drafting.coverage import unquote
from litcheck_update.drafting.layout import Layout, Site
from litcheck_update.drafting.prefixes import Choice
from litcheck_update.drafting.task import CannotWrite, Care, Function, Run
from litcheck_update.drafting.text import split_lines
from litcheck_update.drafting.writer import Writer
from litcheck_update.kinds.assembly.writer import named_triple
from litcheck_update.kinds.mir import placement
from litcheck_update.kinds.mir.registers import with_variables

_NAME = re.compile(r"^---\nname: *(\S.*)\n", re.MULTILINE)
_PLAIN_NAME = re.compile(r"[\w.-]+", re.ASCII)
_BODY = re.compile(r"^body: *\|\n([\s\S]*?)^\.\.\.$", re.MULTILINE)
_FIXED_STACK = re.compile(r"^fixedStack: *(?:\[\])? *\n((?: .*\n)*)", re.MULTILINE)


def is_mir(output: str) -> bool:
    return _NAME.search(output) is not None


class SkipsFile(CannotWrite):
    """LLVM's script only warns, and leaves the file alone."""


class MirWriter(Writer):
    separator = ";"

    def printed(self, run: Run) -> list[str]:
        return [unquote(name) for name in _NAME.findall(run.output)]

    def functions(self, run: Run) -> list[Function]:
        found = []
        for header in _NAME.finditer(run.output):
            body = _BODY.search(run.output, header.end())
            if body and (self.task.repairs or _PLAIN_NAME.fullmatch(header[1])):
                lines = split_lines(self.literals.escape(body[1]).removesuffix("\n"))
                stack = _FIXED_STACK.search(run.output, header.end(), body.start())
                compared = stack and (self.options.print_fixed_stack or not self.task.repairs)
                head = (self.literals.escape(header[1]), *([stack[1]] if stack and compared else []))
                found.append(Function(unquote(header[1]), tuple(with_variables(lines, self.literals.variable)), head))
        return found

    def lay_out(self) -> Layout:
        return placement.lay_out(self.task, self.own)

    def write_as_upstream(self) -> None:
        held: dict[str, dict[str, Function | None]] = {prefix: {} for prefix in self.sharing}
        for run in self.task.runs:
            has_target = named_triple(run, self.task.source.lines) or any(option_values(run.tool, "march"))
            if self.task.care is Care.UPSTREAM and not has_target:
                raise SkipsFile("No triple found: skipping file")
            for function in self.functions(run):
                for prefix in run.prefixes:
                    if held[prefix].setdefault(function.name, function) != function:
                        held[prefix][function.name] = None
        for site in self.layout.sites:
            self.write(self._choose(held, site.name), site)

    def block(self, choice: Choice, site: Site) -> list[str]:
        (name, *stack), body = choice.function.head, choice.function.body
        single = isinstance(site, placement.MirSite) and site.single_block
        if self.task.repairs:
            single = single and len(body) > 1 and sum(line.startswith("  bb.") for line in body) == 1
        body = body[1:] if single else body
        if not body and not self.task.repairs:
            self._warn(f"Function has no instructions to check: {name}")
            return []
        indent = len(body[0]) - len(body[0].lstrip(" ")) if body else 2
        lead = " " * (4 if isinstance(site, placement.MirSite) and site.single_block and self.task.repairs else indent)
        lead += f"; {choice.prefix}"
        lines = [f"{lead}-LABEL: name: {name}{'{{$}}' if self.task.care is Care.STRICT else ''}"]
        if self.options.print_fixed_stack and stack:
            lines += [f"{lead}: fixedStack:", *(f"{lead}-NEXT: {line}" for line in split_lines(stack[0]))]
        elif self.options.print_fixed_stack and self.task.care is Care.UPSTREAM:
            raise CannotWrite(f"llc prints no fixed stack for {name}")
        directive = lead
        for line in body:
            if line.strip():
                lines.append(f"{directive}: {line[indent:].rstrip()}")
                directive = f"{lead}-NEXT"
            else:
                lines.append(f"{lead}-NEXT: {{{{{line}$}}}}")
        return lines

    def _choose(self, held: dict[str, dict[str, Function | None]], name: str) -> Iterator[Choice]:
        chosen: set[str] = set()
        for run in self.task.runs:
            for prefix in sorted(run.prefixes, key=lambda prefix: -len(self.sharing[prefix])):
                if prefix in chosen:
                    break
                if name not in held[prefix] and self.task.care is Care.UPSTREAM:
                    raise CannotWrite(f"llc prints no function {name} under the prefix {prefix}")
                if function := held[prefix].get(name):
                    chosen.add(prefix)
                    yield Choice(prefix, run, function)
                    break
            else:
                self._warn(f"Found conflicting asm for function: {name}")

    def _warn(self, message: str) -> None:
        self.warnings += [f"{message}: {self.task.source.path}"] if self.task.care is Care.UPSTREAM else []
