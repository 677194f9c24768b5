"""Names the variables of one block of IR checks, and spells their definitions and uses."""

import re
from collections import deque
from collections.abc import Callable, Mapping, Sequence

from litcheck_update.generators.definitions import Scope
from litcheck_update.generators.literals import Literals
from litcheck_update.generators.renaming import Shape, final_names, same_but_for_names, shape_of
from litcheck_update.kinds.ir.values import (
    ATTACHMENT_STEMS,
    BLOCK,
    GLOBAL_STEMS,
    LOCAL,
    NAMED_GLOBAL,
    Line,
    Value,
)
from litcheck_update.kinds.llvm.flags import NAME_PREFIX
from litcheck_update.testfile.options import Options

_VARIABLE = re.compile(r"\[\[([A-Z0-9_]+)(?::(?:[^][]|\[\^ ,\(\)\])+)?\]\]")
_NAME = re.compile(r"(?<=\[\[)[\w$]+(?=[:\]])")
TO_UNDERSCORE = str.maketrans(".-", "__")
_GLOBAL_NAME = re.compile(rf"(?:{'|'.join([*ATTACHMENT_STEMS.values(), *GLOBAL_STEMS.values()])}|\w+_TBAA)\d+")

IsFixed = Callable[[str], bool]


class GlobalVariables:
    """Attribute groups, globals and metadata, whose variables last for the whole file."""

    def __init__(self, scope: Scope, access_types: Mapping[str, str], mark: str, leading_dot: str = "_") -> None:
        self.scope = scope
        self._access_types = access_types
        self._mark = mark
        self.leading_dot = leading_dot

    def name(self, value: Value) -> tuple[str, bool]:
        """Its variable, and whether this is the definition."""
        key = value.sigil + value.identifier
        if known := self.scope.variable(key):
            return known, False
        if not value.identifier.isdigit():
            return self.scope.define(key, self.default_name(value.identifier)), True
        word = self._access_types.get(value.identifier) if value.stem == "TBAA" else None
        return self.scope.define(key, f"{self._mark}{f'{word}_' if word else ''}{value.stem}{value.identifier}"), True

    def default_name(self, identifier: str) -> str:
        return re.sub(r"\A\.", self.leading_dot, identifier).translate(TO_UNDERSCORE).upper()


def spell_global(value: Value, name: str, defines: bool) -> str:
    if value.sigil == "!":
        return f"{value.lead}[[{name}:![0-9]+]]" if defines else f"{value.lead}[[{name}]]"
    pattern = "[0-9]+" if value.identifier.isdigit() else NAMED_GLOBAL
    return f"{value.sigil}[[{name}:{pattern}]]" if defines else f"{value.sigil}[[{name}]]"


class BlockVariables:
    """Give it the signature first, if that is checked, and then the body."""

    wildcard = ".*"
    block_anchor = ""

    def __init__(self, options: Options, literals: Literals, global_variables: GlobalVariables) -> None:
        self._options, self._literals, self._globals = options, literals, global_variables
        self._names: dict[str, str] = {}
        self._in_use: set[str] = set()
        self._forms: dict[str, set[str]] = {}
        self._defined: set[str] = set()
        self._spelt_globals: deque[str] = deque()
        self.clashes: list[str] = []
        """Locals whose names look like those made up for numbered values."""

    def spell(self, lines: Sequence[Line], old: Sequence[str] = ()) -> list[str]:
        """`old` are the checks that these lines replace."""

        def is_fixed(name: str) -> bool:
            return name in fixed or self._globals.scope.has_name(name) or self._literals.variable(name) != name

        fixed = set(self._in_use)
        shapes = [Shape(line.shape, [self._name(value) for value in line.values]) for line in lines]
        spelt = []
        for texts, values, _ in lines:
            pieces = [texts[0]]
            for value, text in zip(values, texts[1:], strict=True):
                pieces += (self._spell_local(value) if value.sigil == "%" else self._spelt_globals.popleft(), text)
            spelt.append("".join(pieces))
        final = self.old_names(shapes, spelt, old, is_fixed) if old else {}
        return [_NAME.sub(lambda name: final.get(name[0], name[0]), line) for line in spelt] if final else spelt

    def old_names(self, shapes: list[Shape], spelt: list[str], old: Sequence[str], is_fixed: IsFixed) -> dict[str, str]:
        before, after = list(filter(None, old)), [text for line in spelt if (text := line.strip())]
        if before == after:
            return {}
        old_shapes, new_shapes = ([shape_of(check, _VARIABLE) for check in side] for side in (before, after))
        return same_but_for_names(old_shapes, new_shapes, is_fixed) or final_names(old_shapes, new_shapes, is_fixed)

    def variable_for(self, local: str) -> str:
        name = re.sub(r"[^A-Z0-9_]|\A(?=\d)", "_", re.sub(r"\A\.", "dot", local).upper())
        return f"{name}_" if _GLOBAL_NAME.fullmatch(name) else name

    def unused(self, name: str) -> str:
        while name in self._in_use:
            name += "_"
        return name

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
                name = self._options[NAME_PREFIX] + name
            name = self.variable_for(name)
        name = self.unused(self._literals.variable(name))
        self._names[value.identifier] = name
        self._in_use.add(name)
        self._forms[value.identifier] = set()
        return name

    def _spell_local(self, value: Value) -> str:
        _, local, form = value
        name, alone = self._names[local], len(self._forms[local]) == 1
        if alone and form == LOCAL and local in self._defined:
            return f"[[{name}]]"
        before, after = ("", form) if form == BLOCK else (form, "")
        if local in self._defined:
            return f"[[{name}]]" if alone else f"{before}[[{name}]]{after}"
        self._defined.add(local)
        anchor = self.block_anchor if form == BLOCK else ""
        if alone:
            return f"{anchor}[[{name}:{before}{self.wildcard}{after}]]"
        return f"{anchor}{before}[[{name}:{self.wildcard}]]{after}"


class StrictVariables(BlockVariables):
    wildcard = "[^ ,()]+"
    block_anchor = "{{^}}"
