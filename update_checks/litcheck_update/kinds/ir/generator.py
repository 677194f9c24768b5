"""Generates the checks of IR: a block for each function, and sections for the globals."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property

from litcheck_update.generators.generator import CheckGenerator
from litcheck_update.generators.layout import Layout, Site
from litcheck_update.generators.prefixes import Choice
from litcheck_update.generators.preset import Preset
from litcheck_update.generators.style import StyleChange
from litcheck_update.generators.task import Function, Run, Task
from litcheck_update.generators.text import collapse_gaps, filter_lines, scrub_keeping_indent, split_lines
from litcheck_update.kinds.ir import flags
from litcheck_update.kinds.ir.comments import DOTS_STAY, scrubbed_roughly, without_comment, without_predecessors
from litcheck_update.kinds.ir.flags import checked_globals, checks_signature
from litcheck_update.kinds.ir.full_lines import for_full_lines
from litcheck_update.kinds.ir.functions import Definition, called_before_defined, definitions, definitions_by_patterns
from litcheck_update.kinds.ir.global_lines import GlobalChecks
from litcheck_update.kinds.ir.old_names import OldChecks
from litcheck_update.kinds.ir.placement import IrWalk
from litcheck_update.kinds.ir.sections import LEADING, TRAILING, Sections
from litcheck_update.kinds.ir.tbaa import access_types
from litcheck_update.kinds.ir.value_regex import replace_in_name, replace_values
from litcheck_update.kinds.ir.values import Scanner, terminator
from litcheck_update.kinds.ir.variables import BlockVariables, GlobalVariables
from litcheck_update.kinds.llvm.flags import VALUE_REGEX
from litcheck_update.kinds.llvm.names import ATTRIBUTES, GLOBALS, SECTIONS, unquote
from litcheck_update.testfile.flags import RESET_NAMES
from litcheck_update.testfile.options import UpdateOptions

_INSTRUCTION = re.compile(
    r"^ +(?:%\S+ = (?!type )|(?:store|(?:\w*tail )?call|invoke|br|switch|ret|unreachable)\b).*", re.MULTILINE
)
_ATTACHMENTS = re.compile(r"(?:!(?!dbg\b)[A-Za-z_]\w*(?:\s+!\d+)?\s*)+")
_BRACKET_ENDS_VALUE = StyleChange("a value before `]` is a variable", r"[%@!#][\w.$-]+\]")
_ANY_RESULT = "{{[^@]+}}"


class IrGenerator(CheckGenerator):
    """The head of a function holds its name, its attributes, its result and its signature."""

    section_names = SECTIONS

    def __init__(self, task: Task, preset: Preset) -> None:
        super().__init__(task, preset)
        self._bracket_ends_value = task.follows(_BRACKET_ENDS_VALUE)
        self._leading_dot = "dot" if self.quirks.keeps_plain_names and task.follows(DOTS_STAY) else "_"
        self._local = re.compile(rf"%([\w.$-]+)(?={terminator(self._bracket_ends_value)})")
        self._scanner = Scanner(
            blocks=self.options.version >= 5,
            bracket_ends_value=self._bracket_ends_value,
            named_globals=self.quirks.keeps_plain_names,
        )
        self._access_types = cache(access_types)
        self._called_early = cache(called_before_defined)
        checks = GlobalChecks(task, self.literals, self.quirks, self._bracket_ends_value)
        self._sections = Sections(self, checks, self._global_variables)

    def split(self, run: Run) -> list[Function]:
        find = definitions_by_patterns if self.quirks.splits_by_patterns else definitions
        return [self._function(definition) for definition in find(run.output)]

    def place(self) -> Layout:
        return IrWalk(self).lay_out()

    def generate(self, choice: Choice, site: Site) -> list[str]:
        function, prefix = choice.function, choice.prefix
        at_end = self.options.include_generated_funcs
        signature, body = self._scrubbed(function.head[3], function.body, site.options)
        if checked_globals(self.options) == "none":
            signature = _ATTACHMENTS.sub("{{.*}}", signature)
        if at_end or not site.options[flags.PRESERVE_NAMES]:
            turn = None if function.body else site.name
            globals_ = self._global_variables(choice.run, prefix, alone=at_end, turn=turn)
            variables = BlockVariables(self, globals_)
            signature = variables.spell([self._scanner.scan(signature)])[0]
            body = variables.spell([self._scanner.scan(line) for line in body], self.old_checks(choice))
        lines = list(self._head_checks(choice, signature, site.options))
        if body:
            lines += self._body_checks(prefix, body, function.body)
            lines.append(self.leader)
        if any(run.flags.match_full_lines for run in self.sharing[prefix]):
            return for_full_lines(lines)
        return lines

    def printed(self, run: Run) -> list[str]:
        return [self._name(definition.name) for definition in definitions(run.output)]

    def reconcile(self, held: Function, new: Function) -> Function | None:
        if held.head[:3] == new.head[:3] and self._compared(held) == self._compared(new):
            return replace(new, loose=held.loose)
        return None

    def instructions_in(self, run: Run) -> re.Pattern[str]:
        return _INSTRUCTION

    def sections(self, run: Run) -> Collection[str]:
        return self._sections.due[run]

    def could_check(self, section: str) -> bool:
        return section != ATTRIBUTES or any(checked_globals(each) == "all" for each in self.task.source.options_at)

    def insert_all(self) -> None:
        layout, final = self.layout, self.task.source.final_options
        if layout.first_function:
            self._insert_sections(LEADING, layout.top, layout.first_function.options)
        elif self.quirks.places_by_patterns and not self.options.include_generated_funcs:
            self._sections.note_unplaced(GLOBALS, final)
        else:
            self._insert_sections(LEADING, layout.top, final)
        super().insert_all()
        self._insert_sections(TRAILING, len(layout.lines), final)
        for prefix, section in self._sections.written:
            self.written[prefix].add(section)

    def old_checks(self, choice: Choice) -> list[str]:
        """Those whose names the new variables take."""
        prefixes = [choice.prefix] if self.quirks.takes_first_prefix else choice.run.prefixes
        return self._old.of(prefixes, choice.function.name)

    def _insert_sections(self, sections: Sequence[str], at: int, options: UpdateOptions) -> None:
        self.insertions[at] += self.between_functions(self.finished(self._sections.lines(sections, options)))

    def _name(self, printed: str) -> str:
        if self.options.include_generated_funcs or self.quirks.splits_by_patterns:
            return replace_in_name(unquote(printed), self.options[VALUE_REGEX])
        return unquote(printed)

    def _function(self, found: Definition) -> Function:
        options, escape = self.options, self.literals.escape
        lines = filter_lines(split_lines(found.body), options)
        scrubbed = scrub_keeping_indent(
            lines, roughly=self.quirks.scrubs_roughly, drop_attributes=options[flags.SCRUB_ATTRIBUTES]
        )
        body = replace_values(escape("\n".join(scrubbed)), options[VALUE_REGEX]).split("\n") if scrubbed else []
        name = replace_in_name(escape(found.name), options[VALUE_REGEX])
        attributes = escape(found.attributes) if options[flags.ATTRIBUTES] else ""
        result, signature = "", "("
        if checks_signature(options):
            result, signature = escape(found.result), escape(collapse_gaps(found.signature))
        head = (name, attributes, result, signature)
        return Function(self._name(found.name), tuple(body), head, tuple(scrubbed), found.span)

    def _compared(self, function: Function) -> list[str]:
        """Its lines, with numbers for the names of its arguments."""
        signature = function.head[3]
        arguments = self._local.findall(signature)
        if self.quirks.scrubs_roughly:
            # LLVM's script deletes the names, and so cannot tell two apart.
            stand_ins = dict.fromkeys(arguments, "")
        elif self.options[flags.PRESERVE_NAMES]:
            stand_ins = {}
        else:
            stand_ins = {name: f"%\0{number}" for number, name in enumerate(arguments)}
        _, body = self._scrubbed(signature, function.loose, self.options)
        return [self._local.sub(lambda local: stand_ins.get(local[1], local[0]), line) for line in (signature, *body)]

    def _scrubbed(self, signature: str, body: Sequence[str], options: UpdateOptions) -> tuple[str, list[str]]:
        if self.quirks.scrubs_roughly:
            keeps_comment = options[flags.COMMENTS]
            signature = scrubbed_roughly(signature, self.task)
            return signature, [scrubbed_roughly(line, self.task, keeps_comment=keeps_comment) for line in body]
        # A variable at the end of a line would swallow a comment that its check left out.
        return without_comment(signature), [without_predecessors(line) for line in body]

    def _head_checks(self, choice: Choice, signature: str, options: UpdateOptions) -> Iterator[str]:
        name, attributes, result, _ = choice.function.head
        lead, version = f"{self.leader} {choice.prefix}", self.options.version
        if attributes:
            yield f"{lead}: Function Attrs: {attributes}"
        if version >= 2:
            start = f"define {result}"
        elif checks_signature(options) or self._may_match_a_call(choice):
            start = f"define {_ANY_RESULT}"
        else:
            start = ""
        if "[[" not in signature:
            yield f"{lead}-LABEL: {start}@{name}{signature}"
            return
        # A label may define no variable.
        parenthesis = "(" if version >= 3 or self.preset is Preset.STRICT else ""
        yield f"{lead}-LABEL: {start}@{name}{parenthesis}"
        yield f"{lead}-SAME: {signature.removeprefix(parenthesis)}"

    def _body_checks(self, prefix: str, lines: Sequence[str], printed: Sequence[str]) -> Iterator[str]:
        start = f"{self.leader} {prefix}"
        usual = f"{start}:  " if self.options.filtered else f"{start}-NEXT:  "
        checks_empty_lines = self.options.version >= 7 and self.checks_empty_lines
        lead = usual
        for line, as_printed in zip(lines, printed, strict=True):
            if line.strip():
                yield lead + line
                lead = usual
            elif checks_empty_lines and not as_printed:
                yield f"{start}-EMPTY:"
            else:
                lead = f"{start}:       "

    def _may_match_a_call(self, choice: Choice) -> bool:
        if self.quirks.keeps_short_labels:
            return False
        return any(choice.function.head[0] in self._called_early(run.output) for run in self.sharing[choice.prefix])

    def _global_variables(self, run: Run, prefix: str, alone: bool = False, turn: str | None = None) -> GlobalVariables:
        types = {}
        if self.options.version >= 6:
            # LLVM's script keeps one table for each list of prefixes: that of the last run with the list.
            runs = self.sharing[prefix]
            supplier = [other for other in runs if other.prefixes == runs[0].prefixes][-1]
            types = self._access_types(supplier.output)
        scope = self.definitions.scope(run, prefix, alone=alone, turn=turn)
        return GlobalVariables(scope, types, self.definitions.lasting_mark, self._leading_dot)

    @cached_property
    def _old(self) -> OldChecks:
        return OldChecks(() if self.options[RESET_NAMES] else self.task.source.lines, self.own, self.quirks)
