"""Names the variables of one block of IR checks, and spells their definitions and uses."""

import re
from collections import deque
from collections.abc import Mapping, Sequence

from litcheck_update.drafting.definitions import Scope
from litcheck_update.drafting.renaming import Shape, final_names, same_but_for_names, shape_of
from litcheck_update.drafting.task import Care, Task
from litcheck_update.drafting.text import Literals
from litcheck_update.kinds.ir.values import (
    ATTACHMENT_STEMS,
    BLOCK,
    GLOBAL_STEMS,
    LOCAL,
    NAMED_GLOBAL,
    Line,
    Value,
)

_VARIABLE = re.compile(r"\[\[([A-Z0-9_]+)(?::[^]]+)?\]\]")
_ANY_VARIABLE = re.compile(r"\[\[([A-Z0-9_]+)(?::(?:[^][]|\[\^ ,\(\)\])+)?\]\]")
_NAME = re.compile(r"(?<=\[\[)[\w$]+(?=[:\]])")
_TO_UNDERSCORE = str.maketrans(".-", "__")
_GLOBAL_NAME = re.compile(rf"(?:{'|'.join([*ATTACHMENT_STEMS.values(), *GLOBAL_STEMS.values()])}|\w+_TBAA)\d+")


class GlobalVariables:
    """Attribute groups, globals and metadata, whose variables last for the whole file."""

    def __init__(self, scope: Scope, access_types: Mapping[str, str], *, survive_labels: bool) -> None:
        self.scope = scope
        self._access_types = access_types
        self._mark = "$" if survive_labels else ""

    def name(self, value: Value) -> tuple[str, bool]:
        """Its variable, and whether this is the definition."""
        key = value.sigil + value.identifier
        if known := self.scope.variable(key):
            return known, False
        if not value.identifier.isdigit():
            return self.scope.define(key, value.identifier.translate(_TO_UNDERSCORE).upper()), True
        word = self._access_types.get(value.identifier) if value.stem == "TBAA" else None
        return self.scope.define(key, f"{self._mark}{f'{word}_' if word else ''}{value.stem}{value.identifier}"), True


def spell_global(value: Value, name: str, defines: bool) -> str:
    if value.sigil == "!":
        return f"{value.lead}[[{name}:![0-9]+]]" if defines else f"{value.lead}[[{name}]]"
    pattern = "[0-9]+" if value.identifier.isdigit() else NAMED_GLOBAL
    return f"{value.sigil}[[{name}:{pattern}]]" if defines else f"{value.sigil}[[{name}]]"


class BlockVariables:
    """Give it the signature first, if that is checked, and then the body."""

    def __init__(self, task: Task, literals: Literals, global_variables: GlobalVariables) -> None:
        self._task, self._literals, self._globals = task, literals, global_variables
        self._wildcard = "[^ ,()]+" if task.care is Care.STRICT else ".*"
        self._names: dict[str, str] = {}
        self._in_use: set[str] = set()
        self._forms: dict[str, set[str]] = {}
        self._defined: set[str] = set()
        self._spelt_globals: deque[str] = deque()
        self.clashes: list[str] = []
        """Locals whose names look like those made up for numbered values."""

    def spell(self, lines: Sequence[Line], old: Sequence[str] = ()) -> list[str]:
        """`old` are the checks that these lines replace."""
        fixed = set(self._in_use)
        shapes = [Shape(line.shape, [self._name(value) for value in line.values]) for line in lines]
        spelt = []
        for texts, values, _ in lines:
            pieces = [texts[0]]
            for value, text in zip(values, texts[1:], strict=True):
                pieces += (self._spell_local(value) if value.sigil == "%" else self._spelt_globals.popleft(), text)
            spelt.append("".join(pieces))
        final = self._old_names(shapes, spelt, old, fixed) if old else {}
        return [_NAME.sub(lambda name: final.get(name[0], name[0]), line) for line in spelt] if final else spelt

    def _old_names(self, shapes: list[Shape], spelt: list[str], old: Sequence[str], fixed: set[str]) -> dict[str, str]:
        """LLVM's script compares old checks with lines that are not yet checks, so some never equal their old selves.

        It can then rename variables at every run. Checks that have not changed keep their names here.
        """

        def is_fixed(name: str) -> bool:
            return name in fixed or self._globals.scope.has_name(name) or self._literals.variable(name) != name

        care = self._task.care
        variable = _ANY_VARIABLE if self._task.repairs else _VARIABLE
        before, after = list(filter(None, old)), [text for line in spelt if (text := line.strip())]
        if care > Care.UPSTREAM and before == after:
            return {}
        if self._task.repairs or (care > Care.UPSTREAM and len(before) == len(after)):
            old_shapes, new_shapes = ([shape_of(check, variable) for check in side] for side in (before, after))
            if same := same_but_for_names(old_shapes, new_shapes, is_fixed):
                return same
            if self._task.repairs:
                return final_names(old_shapes, new_shapes, is_fixed)
        return final_names([shape_of(check, variable) for check in old], shapes, is_fixed)

    def _name(self, value: Value) -> str:
        if value.sigil != "%":
            name, defines = self._globals.name(value)
            self._spelt_globals.append(spell_global(value, name, defines))
            return name
        name = self._names.get(value.identifier) or self._name_local(value)
        self._forms[value.identifier].add(value.lead)
        return name

    def _name_local(self, value: Value) -> str:
        name = value.identifier
        if name.isdigit():
            name = value.stem + name
        else:
            if name[-1].isdigit() and name.rstrip("0123456789").upper() == value.stem:
                self.clashes.append(name)
                name = self._task.source.options.prefix_filecheck_ir_name + name
            name = self._distinct(name) if self._task.repairs else name.translate(_TO_UNDERSCORE).upper()
        name = self._literals.variable(name)
        while self._task.repairs and name in self._in_use:
            name += "_"
        self._names[value.identifier] = name
        self._in_use.add(name)
        self._forms[value.identifier] = set()
        return name

    @staticmethod
    def _distinct(name: str) -> str:
        name = re.sub(r"[^A-Z0-9_]|\A(?=\d)", "_", re.sub(r"\A\.", "dot", name).upper())
        return f"{name}_" if _GLOBAL_NAME.fullmatch(name) else name

    def _spell_local(self, value: Value) -> str:
        _, local, form = value
        name, alone = self._names[local], len(self._forms[local]) == 1
        if alone and form == LOCAL and local in self._defined:
            return f"[[{name}]]"
        before, after = ("", form) if form == BLOCK else (form, "")
        if local in self._defined:
            return f"[[{name}]]" if alone else f"{before}[[{name}]]{after}"
        self._defined.add(local)
        if form == BLOCK and self._task.care is Care.STRICT:
            return "{{^}}" + (f"[[{name}:{self._wildcard}:]]" if alone else f"[[{name}:{self._wildcard}]]:")
        if alone:
            return f"[[{name}:{before}{self._wildcard}{after}]]"
        return f"{before}[[{name}:{self._wildcard}]]{after}"
