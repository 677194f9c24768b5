"""Writes the block of checks for a function of IR."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property

from litcheck_update.generators.layout import Site
from litcheck_update.generators.prefixes import Choice
from litcheck_update.generators.style import Change
from litcheck_update.generators.task import Function, Run, Task
from litcheck_update.generators.text import collapse_gaps, filter_lines, scrub_keeping_indent, split_lines
from litcheck_update.kinds.ir import flags
from litcheck_update.kinds.ir.comments import without_comment, without_predecessors
from litcheck_update.kinds.ir.flags import checked_globals, checks_signature
from litcheck_update.kinds.ir.full_lines import for_full_lines
from litcheck_update.kinds.ir.functions import Definition, called_before_defined, definitions
from litcheck_update.kinds.ir.global_lines import GlobalChecks
from litcheck_update.kinds.ir.old_names import OldChecks, labelled_function
from litcheck_update.kinds.ir.placement import IrWalk
from litcheck_update.kinds.ir.sections import LEADING, TRAILING, Part, Sections
from litcheck_update.kinds.ir.tbaa import access_types
from litcheck_update.kinds.ir.value_regex import replace_in_name, replace_values
from litcheck_update.kinds.ir.values import Scanner, terminator
from litcheck_update.kinds.ir.variables import BlockVariables, GlobalVariables, StrictVariables
from litcheck_update.kinds.llvm.base import LlvmGenerator
from litcheck_update.kinds.llvm.flags import VALUE_REGEX
from litcheck_update.kinds.llvm.names import ATTRIBUTES, SECTIONS, unquote
from litcheck_update.kinds.llvm.placement import DefineWalk
from litcheck_update.testfile.flags import RESET_NAMES
from litcheck_update.testfile.options import Options

_ATTACHMENTS = re.compile(r"(?:!(?!dbg\b)[A-Za-z_]\w*(?:\s+!\d+)?\s*)+")
_BRACKET_ENDS_VALUE = Change("a value before `]` is a variable", r"[%@!#][\w.$-]+\]")
_ANY_RESULT = "{{[^@]+}}"


class IrGenerator(LlvmGenerator):
    section_names = SECTIONS
    walk: type[DefineWalk] = IrWalk
    variables_type = BlockVariables
    sections_type = Sections
    global_checks_type = GlobalChecks
    replaces_named_globals = False
    parenthesis_from_version = 3
    """From which on a label that is split keeps its `(`."""
    code = re.compile(r"^ +(?:%\S+ = (?!type )|(?:store|(?:\w*tail )?call|invoke|br|switch|ret|unreachable)\b).*", re.M)
    leading_dot = "_"
    """What that of a global's name becomes in its variable."""

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self._bracket_ends_value = task.follows(_BRACKET_ENDS_VALUE)
        self.local = re.compile(rf"%([\w.$-]+)(?={terminator(self._bracket_ends_value)})")
        self.clashes: list[str] = []
        self._access_types = cache(access_types)
        self._called_early = cache(called_before_defined)

    def could_check(self, section: str) -> bool:
        return section != ATTRIBUTES or any(checked_globals(each) == "all" for each in self.task.source.options_at)

    def printed(self, run: Run) -> list[str]:
        return [self.name(definition.name) for definition in definitions(run.output)]

    def functions(self, run: Run) -> list[Function]:
        return list(map(self.function, definitions(run.output)))

    def sections(self, run: Run) -> Collection[str]:
        return self.global_sections.due[run]

    def write_checks(self) -> None:
        layout, final = self.layout, self.task.source.final_options
        self.write_section(LEADING, layout.top, layout.first_function.options if layout.first_function else final)
        self.write_functions()
        self.write_section(TRAILING, len(layout.lines), final)
        for prefix, subject in self.global_sections.written:
            self.written[prefix].add(subject)

    def write_section(self, parts: Sequence[Part], at: int, options: Options) -> None:
        self.insertions[at] += self.away_from_home(self.literals.defuse(self.global_sections.lines(parts, options)))

    def name(self, printed: str) -> str:
        patterns = self.options[VALUE_REGEX] if self.options.include_generated_funcs else ()
        return replace_in_name(unquote(printed), patterns)

    def function(self, found: Definition) -> Function:
        options, escape = self.options, self.literals.escape
        lines = filter_lines(split_lines(found.body), options)
        body = scrub_keeping_indent(
            lines, as_script=self.follows_upstream, drop_attributes=options[flags.SCRUB_ATTRIBUTES]
        )
        text = replace_values(escape("\n".join(body)), options[VALUE_REGEX])
        head = (
            replace_in_name(escape(found.name), options[VALUE_REGEX]),
            escape(found.attributes) if options[flags.ATTRIBUTES] else "",
            escape(found.result) if checks_signature(options) else "",
            escape(collapse_gaps(found.signature)) if checks_signature(options) else "(",
        )
        return Function(self.name(found.name), tuple(text.split("\n") if body else ()), head, tuple(body), found.span)

    def reconcile(self, held: Function, new: Function) -> Function | None:
        if held.head[:3] == new.head[:3] and self.compared(held) == self.compared(new):
            return replace(new, loose=held.loose)
        return None

    def compared(self, function: Function) -> list[str]:
        """Its lines, with numbers for the names of its arguments."""
        signature = function.head[3]
        names = () if self.options[flags.PRESERVE_NAMES] else self.local.findall(signature)
        numbers = {name: f"%\0{number}" for number, name in enumerate(names)}
        lines = (signature, *map(without_predecessors, function.loose))
        return [self.local.sub(lambda local: numbers.get(local[1], local[0]), line) for line in lines]

    def block(self, choice: Choice, site: Site) -> list[str]:
        function, prefix = choice.function, choice.prefix
        at_end = self.options.include_generated_funcs
        globals_ = self._global_variables(choice.run, prefix, alone=at_end, turn=None if function.body else site.name)
        signature, body = self.prepared(function, site.options)
        if checked_globals(self.options) == "none":
            signature = _ATTACHMENTS.sub("{{.*}}", signature)
        if at_end or not site.options[flags.PRESERVE_NAMES]:
            variables = self.variables_type(self.options, self.literals, globals_)
            signature = variables.spell([self._scanner.scan(signature)])[0]
            body = variables.spell(list(map(self._scanner.scan, body)), self.old_checks(choice))
            self.clashes += variables.clashes
        head = list(self._head(choice, signature, site.options))
        lines = [*head, *self._body(prefix, body, function.body), self.leader] if body else head
        return for_full_lines(lines) if any(run.flags.match_full_lines for run in self.sharing[prefix]) else lines

    def prepared(self, function: Function, options: Options) -> tuple[str, list[str]]:
        """Its signature and body. A variable at the end of a line would swallow a comment that its check left out."""
        return without_comment(function.head[3]), list(map(without_predecessors, function.body))

    def old_checks(self, choice: Choice) -> list[str]:
        return self.old.of(choice.run.prefixes, choice.function.name)

    def labelled_function(self, label: str) -> str | None:
        return labelled_function(label)

    def may_match_a_call(self, choice: Choice) -> bool:
        return any(choice.function.head[0] in self._called_early(run.output) for run in self.sharing[choice.prefix])

    @cached_property
    def old(self) -> OldChecks:
        return OldChecks(() if self.options[RESET_NAMES] else self.task.source.lines, self.own, self.labelled_function)

    @cached_property
    def global_sections(self) -> Sections:
        checks = self.global_checks_type(self.task, self.literals, self._bracket_ends_value)
        return self.sections_type(self.task, self.leader, checks, self.definitions, self._global_variables)

    @cached_property
    def _scanner(self) -> Scanner:
        blocks, named = self.options.version >= 5, self.replaces_named_globals
        return Scanner(blocks=blocks, bracket_ends_value=self._bracket_ends_value, named_globals=named)

    def _head(self, choice: Choice, signature: str, options: Options) -> Iterator[str]:
        name, attributes, result, _ = choice.function.head
        lead, version = f"{self.leader} {choice.prefix}", self.options.version
        if attributes:
            yield f"{lead}: Function Attrs: {attributes}"
        start = f"define {result if version >= 2 else _ANY_RESULT}"
        if version < 2 and not checks_signature(options) and not self.may_match_a_call(choice):
            start = ""
        if "[[" not in signature:
            yield f"{lead}-LABEL: {start}@{name}{signature}"
        else:
            kept = int(version >= self.parenthesis_from_version)
            yield f"{lead}-LABEL: {start}@{name}{signature[:kept]}"
            yield f"{lead}-SAME: {signature[kept:]}"

    def _body(self, prefix: str, lines: Sequence[str], printed: Sequence[str]) -> Iterator[str]:
        start = f"{self.leader} {prefix}"
        lead = usual = f"{start}:  " if self.options.filtered else f"{start}-NEXT:  "
        for line, as_printed in zip(lines, printed, strict=True):
            if line.strip():
                yield lead + line
                lead = usual
            elif self.options.version >= 7 and not as_printed and self.checks_empty_lines():
                yield f"{start}-EMPTY:"
            else:
                lead = f"{start}:       "

    def _global_variables(self, run: Run, prefix: str, alone: bool = False, turn: str | None = None) -> GlobalVariables:
        first = self.sharing[prefix][0]
        supplier = [other for other in self.sharing[prefix] if other.prefixes == first.prefixes][-1]
        return GlobalVariables(
            self.definitions.scope(run, prefix, alone=alone, turn=turn),
            self._access_types(supplier.output) if self.options.version >= 6 else {},
            self.lasting_mark,
            self.leading_dot,
        )


class StrictIrGenerator(IrGenerator):
    """Its variables match nothing but a name."""

    variables_type = StrictVariables
    parenthesis_from_version = 1
