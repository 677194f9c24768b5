"""Names the variables of one block of IR checks, and spells their definitions and uses."""

import re
from collections import deque
from collections.abc import Mapping, Sequence

from litcheck_update.generators.back_references import ONE_NAME
from litcheck_update.generators.definitions import Scope
from litcheck_update.generators.generator import CheckGenerator
from litcheck_update.generators.preset import Preset
from litcheck_update.generators.renaming import Shape
from litcheck_update.kinds.ir.old_names import old_names, old_names_as_upstream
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

_NAME = re.compile(r"(?<=\[\[)[\w$]+(?=[:\]])")
TO_UNDERSCORE = str.maketrans(".-", "__")
_GLOBAL_NAME = re.compile(rf"(?:{'|'.join([*ATTACHMENT_STEMS.values(), *GLOBAL_STEMS.values()])}|\w+_TBAA)\d+")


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

    def __init__(self, generator: CheckGenerator, global_variables: GlobalVariables) -> None:
        self._options = generator.options
        self._literals = generator.literals
        self._plain_names = generator.quirks.keeps_plain_names
        self._is_strict = generator.preset is Preset.STRICT
        self._globals = global_variables
        self._names: dict[str, str] = {}
        self._in_use: set[str] = set()
        self._forms: dict[str, set[str]] = {}
        self._defined: set[str] = set()
        self._spelt_globals: deque[str] = deque()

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
                pieces.append(self._spell_local(value) if value.sigil == "%" else self._spelt_globals.popleft())
                pieces.append(text)
            spelt.append("".join(pieces))
        if not old:
            return spelt
        if self._plain_names:
            final = old_names_as_upstream(old, spelt, shapes, is_fixed, self._options.version)
        else:
            final = old_names(old, spelt, is_fixed)
        if not final:
            return spelt
        return [_NAME.sub(lambda name: final.get(name[0], name[0]), line) for line in spelt]

    def _variable_for(self, local: str) -> str:
        if self._plain_names:
            return self._globals.default_name(local)
        name = re.sub(r"[^A-Z0-9_]|\A(?=\d)", "_", re.sub(r"\A\.", "dot", local).upper())
        return f"{name}_" if _GLOBAL_NAME.fullmatch(name) else name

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
                # It looks like the name that is made up for a numbered value.
                name = self._options[NAME_PREFIX] + name
            name = self._variable_for(name)
        name = self._literals.variable(name)
        while name in self._in_use and not self._plain_names:
            name += "_"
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
        anchor = "{{^}}" if self._is_strict and form == BLOCK else ""
        wildcard = ONE_NAME if self._is_strict else ".*"
        if alone:
            return f"{anchor}[[{name}:{before}{wildcard}{after}]]"
        return f"{anchor}{before}[[{name}:{wildcard}]]{after}"
