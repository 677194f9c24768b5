"""Writes the block of checks for a function of IR."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property

from litcheck_update.drafting.coverage import SECTIONS, unquote
from litcheck_update.drafting.definitions import Definitions
from litcheck_update.drafting.layout import Site
from litcheck_update.drafting.prefixes import Choice
from litcheck_update.drafting.task import Care, Function, Run, Task
from litcheck_update.drafting.text import collapse_gaps, filter_lines, scrub_keeping_indent, split_lines
from litcheck_update.drafting.writer import Writer
from litcheck_update.kinds.ir import finding
from litcheck_update.kinds.ir.comments import prepared
from litcheck_update.kinds.ir.global_lines import GlobalChecks
from litcheck_update.kinds.ir.old_checks import OldChecks
from litcheck_update.kinds.ir.replacing import replace_in_name, replace_values
from litcheck_update.kinds.ir.sections import LEADING, TRAILING, Part, Sections
from litcheck_update.kinds.ir.tbaa import access_types
from litcheck_update.kinds.ir.values import Scanner, terminator
from litcheck_update.kinds.ir.variables import BlockVariables, GlobalVariables
from litcheck_update.testfile.options import Options

_ATTACHMENTS = re.compile(r"(?:!(?!dbg\b)[A-Za-z_]\w*(?:\s+!\d+)?\s*)+")
_ANY_RESULT = "{{[^@]+}}"
_CLASH = (
    "Change IR value name '{}' or use --prefix-filecheck-ir-name to prevent possible conflict with scripted "
    "FileCheck name."
)


class IrWriter(Writer):
    tidies_source = True

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        bracket_ends_value = (self.options.version >= 6) != task.other_bracket_rule
        self._scanner = Scanner(
            blocks=self.options.version >= 5, bracket_ends_value=bracket_ends_value, named_globals=not task.repairs
        )
        self._local = re.compile(rf"%([\w.$-]+)(?={terminator(bracket_ends_value)})")
        self._definitions = Definitions(task)
        checks = GlobalChecks(task, self.literals, bracket_ends_value)
        self._sections = Sections(task, checks, self._definitions, self._global_variables)
        self._access_types = cache(access_types)
        self._called_early = cache(finding.called_before_defined)

    def printed(self, run: Run) -> list[str]:
        return [self._name(name) for name in finding.names(run.output)]

    def functions(self, run: Run) -> list[Function]:
        find = finding.definitions if self.task.repairs else finding.definitions_as_upstream
        return [self._function(definition) for definition in find(run.output)]

    def sections(self, run: Run) -> Collection[str]:
        return self._sections.due[run]

    def counts_as_used(self, subjects: Collection[str]) -> bool:
        return any(subject not in SECTIONS for subject in subjects)

    def write_checks(self) -> None:
        layout, final = self.layout, self.task.source.final_options
        at_end = self.options.include_generated_funcs
        if layout.first_function or at_end or self.task.repairs:
            self._write_section(LEADING, layout.top, layout.first_function.options if layout.first_function else final)
        else:
            self._sections.note_unplaced(LEADING[0], final)
        super().write_checks()
        self._write_section(TRAILING, len(layout.lines), final)
        for prefix, subject in self._sections.written:
            self.written[prefix].add(subject)
        if self.task.care is Care.UPSTREAM:
            self.warnings += [
                f"Found conflicting asm under the same prefix: {p!r}!" for p in self._sections.conflicts()
            ]

    def reconcile(self, held: Function, new: Function) -> Function | None:
        if held.head[:3] == new.head[:3] and self._without_arguments(held) == self._without_arguments(new):
            return replace(new, loose=held.loose)
        return None

    def block(self, choice: Choice, site: Site) -> list[str]:
        function, prefix = choice.function, choice.prefix
        at_end = self.options.include_generated_funcs
        globals_ = self._global_variables(choice.run, prefix, alone=at_end, turn=None if function.body else site.name)
        variables = BlockVariables(self.task, self.literals, globals_)
        literal = site.options.preserve_names and not at_end
        signature = prepared(function.head[3], self.task)
        if self.options.checked_globals == "none":
            signature = _ATTACHMENTS.sub("{{.*}}", signature)
        # A variable at the end of a line would swallow a comment that its check left out.
        keep_comments = self.options.check_inst_comments or self.task.repairs
        body = [prepared(line, self.task, keep_comment=keep_comments) for line in function.body]
        if not literal:
            signature = variables.spell([self._scanner.scan(signature)])[0]
            old = self._old.of(choice.run.prefixes if self.task.repairs else [prefix], function.name)
            body = variables.spell(list(map(self._scanner.scan, body)), old)
        if self.task.care is Care.UPSTREAM:
            self.warnings += map(_CLASH.format, variables.clashes)
        head = list(self._head(choice, signature, site.options))
        return [*head, *self._body(prefix, body), ";"] if body else head

    @cached_property
    def _old(self) -> OldChecks:
        lines = () if self.options.reset_variable_names else self.task.source.lines
        return OldChecks(lines, self.options.function, every_label=self.task.repairs)

    def _name(self, printed: str) -> str:
        if self.task.repairs and not self.options.include_generated_funcs:
            return unquote(printed)
        return replace_in_name(unquote(printed), self.options.replace_value_regex)

    def _function(self, found: finding.Definition) -> Function:
        options, escape = self.options, self.literals.escape
        lines = filter_lines(split_lines(found.body), options)
        body = scrub_keeping_indent(lines, drop_attributes=options.scrub_attributes)
        if found.name.startswith("stress") and self.task.care is Care.UPSTREAM:
            body = body[-1:]
        text = replace_values(escape("\n".join(body)), options.replace_value_regex)
        head = (
            replace_in_name(escape(found.name), options.replace_value_regex),
            escape(found.attributes) if options.check_attributes else "",
            escape(found.result) if options.checks_signature else "",
            escape(collapse_gaps(found.signature)) if options.checks_signature else "(",
        )
        return Function(self._name(found.name), tuple(text.split("\n") if body else ()), head, tuple(body))

    def _without_arguments(self, function: Function) -> list[str]:
        """LLVM's script deletes their names, and so cannot tell two arguments apart. A repair numbers them."""
        signature = function.head[3]
        numbers = {name: f"%\0{number}" for number, name in enumerate(self._local.findall(signature))}
        arguments = numbers if self.task.repairs else dict.fromkeys(numbers, "")
        lines = [prepared(line, self.task, keep_comment=self.task.repairs) for line in function.loose]
        if self.task.repairs and self.options.preserve_names:
            return [signature, *lines]
        return [self._local.sub(lambda local: arguments.get(local[1], local[0]), line) for line in (signature, *lines)]

    def _head(self, choice: Choice, signature: str, options: Options) -> Iterator[str]:
        name, attributes, result, _ = choice.function.head
        lead, version = f"; {choice.prefix}", self.options.version
        if attributes:
            yield f"{lead}: Function Attrs: {attributes}"
        start = f"define {result if version >= 2 else _ANY_RESULT}"
        if version < 2 and not options.checks_signature and not self._may_match_a_call(choice):
            start = ""
        if "[[" not in signature:
            yield f"{lead}-LABEL: {start}@{name}{signature}"
        else:
            kept = 1 if version >= 3 or self.task.care is Care.STRICT else 0
            yield f"{lead}-LABEL: {start}@{name}{signature[:kept]}"
            yield f"{lead}-SAME: {signature[kept:]}"

    def _may_match_a_call(self, choice: Choice) -> bool:
        runs = self.sharing[choice.prefix] if self.task.repairs else ()
        return any(choice.function.head[0] in self._called_early(run.output) for run in runs)

    def _body(self, prefix: str, lines: Sequence[str]) -> Iterator[str]:
        options = self.options
        usual = f"; {prefix}:  " if options.filtered else f"; {prefix}-NEXT:  "
        lead = usual
        for line in lines:
            if line.strip():
                yield lead + line
                lead = usual
            elif options.version >= 7 and not (self.task.repairs and options.filtered):
                yield f"; {prefix}-EMPTY:"
            else:
                lead = f"; {prefix}:       "

    def _global_variables(self, run: Run, prefix: str, alone: bool = False, turn: str | None = None) -> GlobalVariables:
        first = self.sharing[prefix][0]
        supplier = [other for other in self.sharing[prefix] if other.prefixes == first.prefixes][-1]
        return GlobalVariables(
            self._definitions.scope(run, prefix, alone=alone, turn=turn),
            self._access_types(supplier.output) if self.options.version >= 6 else {},
            survive_labels=self.task.repairs and any(other.has_flag("enable-var-scope") for other in self.task.runs),
        )

    def _write_section(self, parts: Sequence[Part], at: int, options: Options) -> None:
        self.insertions[at] += self.stray_lines(self.literals.defuse(self._sections.lines(parts, options)))
