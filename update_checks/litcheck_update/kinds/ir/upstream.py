"""The habits of update_test_checks.py."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from litcheck_update.generators.prefixes import Choice
from litcheck_update.generators.renaming import Shape, final_names, same_but_for_names, shape_of
from litcheck_update.generators.shim import ShimGenerator
from litcheck_update.generators.style import NEWER_SCRIPTS
from litcheck_update.generators.task import Function, Run, Task
from litcheck_update.kinds.ir.flags import COMMENTS
from litcheck_update.kinds.ir.functions import Definition, attributes_above
from litcheck_update.kinds.ir.generator import IrGenerator
from litcheck_update.kinds.ir.placement import ShimIrWalk, UpstreamIrWalk
from litcheck_update.kinds.ir.sections import LEADING, Part
from litcheck_update.kinds.ir.upstream_sections import (
    DOTS_STAY,
    UpstreamGlobalChecks,
    UpstreamSections,
    conflicts,
    prepared_as_upstream,
    with_dots_renamed,
)
from litcheck_update.kinds.ir.value_regex import replace_in_name
from litcheck_update.kinds.ir.variables import BlockVariables, IsFixed
from litcheck_update.kinds.llvm.base import UpstreamLlvmGenerator
from litcheck_update.kinds.llvm.flags import VALUE_REGEX
from litcheck_update.kinds.llvm.names import unquote
from litcheck_update.testfile.options import Options

_LOOSE_START = re.compile(r"^[ \t]*define\s+([^@]*)@([\w.$-]+)\s*(?=\()", re.MULTILINE)
_LOOSE_SIGNATURE_END = re.compile(r"[\w.-]\)[^{]*\{\n")
_NO_ARGUMENTS = re.compile(r"\(\)[^{]*\{\n")
_PLAIN_ATTRIBUTES = re.compile(r"[\w\s():,]+")
_VARIABLE = re.compile(r"\[\[([A-Z0-9_]+)(?::[^]]+)?\]\]")
_BLOCK_SIGNS = re.compile(r"label %(?=\[\[)|(?:^|(?<=\]\]))(\[\[[^]]+\]\]):")
_LABEL = re.compile(r'(?:define\s[^@]*)?@"?([\w.$-]+)"?\s*\(')


class _ShimVariables(BlockVariables):
    def old_names(self, shapes: list[Shape], spelt: list[str], old: Sequence[str], is_fixed: IsFixed) -> dict[str, str]:
        """LLVM's script compares old checks with lines that are not yet checks, so some never equal themselves."""
        if self._options.version >= NEWER_SCRIPTS:
            old = [_BLOCK_SIGNS.sub(r"\1", check) for check in old]
        return final_names([shape_of(check, _VARIABLE) for check in old], shapes, is_fixed)

    def variable_for(self, local: str) -> str:
        return self._globals.default_name(local)

    def unused(self, name: str) -> str:
        return name


class _SteadyVariables(_ShimVariables):
    def old_names(self, shapes: list[Shape], spelt: list[str], old: Sequence[str], is_fixed: IsFixed) -> dict[str, str]:
        """The script can rename variables at every run. Checks that have not changed keep their names here."""
        before, after = list(filter(None, old)), [text for line in spelt if (text := line.strip())]
        if before == after:
            return {}
        if len(before) == len(after):
            old_shapes, new_shapes = ([shape_of(check, _VARIABLE) for check in side] for side in (before, after))
            if same := same_but_for_names(old_shapes, new_shapes, is_fixed):
                return same
        return super().old_names(shapes, spelt, old, is_fixed)


class UpstreamIrGenerator(UpstreamLlvmGenerator, IrGenerator):
    walk = UpstreamIrWalk
    variables_type: type[BlockVariables] = _SteadyVariables
    sections_type = UpstreamSections
    global_checks_type = UpstreamGlobalChecks
    replaces_named_globals = True

    def __init__(self, task: Task) -> None:
        super().__init__(task)
        self.leading_dot = "dot" if task.follows(DOTS_STAY) else "_"

    def functions(self, run: Run) -> list[Function]:
        return list(map(self.function, _definitions(run.output)))

    def write_section(self, parts: Sequence[Part], at: int, options: Options) -> None:
        if parts is LEADING and not self.layout.first_function and not self.options.include_generated_funcs:
            self.global_sections.note_unplaced(LEADING[0], options)
        else:
            super().write_section(parts, at, options)

    def name(self, printed: str) -> str:
        return replace_in_name(unquote(printed), self.options[VALUE_REGEX])

    def compared(self, function: Function) -> list[str]:
        """LLVM's script deletes the names of arguments, and so cannot tell two apart."""
        signature = function.head[3]
        arguments = set(self.local.findall(signature))
        lines = (signature, *(self._prepared(line, self.options) for line in function.loose))
        return [self.local.sub(lambda local: "" if local[1] in arguments else local[0], line) for line in lines]

    def prepared(self, function: Function, options: Options) -> tuple[str, list[str]]:
        signature = prepared_as_upstream(function.head[3], self.task)
        return signature, [self._prepared(line, options) for line in function.body]

    def _prepared(self, line: str, options: Options) -> str:
        if ";" in line and options[COMMENTS]:
            return with_dots_renamed(line, self.task).partition("; preds = ")[0].rstrip()
        return prepared_as_upstream(line, self.task)

    def old_checks(self, choice: Choice) -> list[str]:
        return self.old.of([choice.prefix], choice.function.name)

    def labelled_function(self, label: str) -> str | None:
        """The functions under other shapes of label get fresh names."""
        found = _LABEL.match(label)
        return found and found[1]

    def may_match_a_call(self, choice: Choice) -> bool:
        return False


class ShimIrGenerator(ShimGenerator, UpstreamIrGenerator):
    walk = ShimIrWalk
    variables_type = _ShimVariables
    learnt_to_escape = True

    def function(self, found: Definition) -> Function:
        whole = super().function(found)
        is_cut = found.name.startswith("stress")
        return replace(whole, body=whole.body[-1:], loose=whole.loose[-1:]) if is_cut else whole

    def write_checks(self) -> None:
        super().write_checks()
        advice = "or use --prefix-filecheck-ir-name to prevent possible conflict with scripted FileCheck name."
        self.warnings += [f"Change IR value name '{name}' {advice}" for name in self.clashes]
        self.warnings += [f"Found conflicting asm under the same prefix: {p!r}!" for p in conflicts(self.task.runs)]


def _definitions(output: str) -> Iterator[Definition]:
    """LLVM's script misses a quoted name, and reads on into the next function when a header is unusual."""
    position = 0
    while start := _LOOSE_START.search(output, position):
        signature = _NO_ARGUMENTS.match(output, start.end()) or _LOOSE_SIGNATURE_END.search(output, start.end())
        end = (
            (output + "\n" if output.endswith("}") else output).find("\n}\n", signature.end() - 1) if signature else -1
        )
        if not signature or end < 0:
            return
        attributes = attributes_above(output, start.start())
        yield Definition(
            attributes if _PLAIN_ATTRIBUTES.fullmatch(attributes) else "",
            start[1],
            start[2],
            output[start.end() : signature.end() - 1],
            output[signature.end() : end + 1],
            (signature.end(), end + 1),
        )
        position = end + 2
