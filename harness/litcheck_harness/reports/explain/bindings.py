"""Which value each variable of a function's checks stands for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple


class Slot(NamedTuple):
    """A variable's place in a line. One that is defined again counts as another, called `NAME'2`."""

    variable: str
    defines: bool


@dataclass
class Bindings:
    values: dict[str, str]
    _owners: dict[str, str]

    @staticmethod
    def of(values: Mapping[str, str]) -> "Bindings":
        bindings = Bindings({}, {})
        bindings.add(values)
        return bindings

    def copy(self) -> "Bindings":
        return Bindings(self.values.copy(), self._owners.copy())

    def add(self, values: Mapping[str, str]) -> None:
        self.values.update(values)
        self._owners.update((_bare(value), written_name(variable)) for variable, value in values.items())

    def needed_for(self, slots: Sequence[Slot], found: Sequence[str]) -> dict[str, str] | None:
        """What a line adds if it has these values in its slots. None if it contradicts what is bound.

        A use binds a variable too, so that the users of a changed definition are no further differences.
        """
        new: dict[str, str] = {}
        for (variable, defines), value in zip(slots, found, strict=False):
            held = self.values.get(variable, new.get(variable))
            if (
                held is None
                and self.is_free(value, variable, defines)
                and not (value[:1] == "%" and value in new.values())
            ):
                new[variable] = value
            elif held != value:
                return None
        return new

    def is_free(self, value: str, variable: str, defines: bool = False) -> bool:
        # A local value has one variable, but metadata may be defined as [[DBG3]] here and as [[META3]] there.
        if defines and value.lstrip("!#").isdigit():
            return True
        return self._owners.get(_bare(value)) in (None, written_name(variable))


def written_name(variable: str) -> str:
    return variable.partition("'")[0]


def variable_named_after(value: str) -> str:
    """The variable that generated checks give a named value: FOR_BODY for `%for.body`."""
    return _bare(value).upper().replace(".", "_").replace("-", "_")


def _bare(value: str) -> str:
    """A block is `%exit` in a branch, and `exit` or `exit:` where it starts."""
    name = value.removeprefix("%").removesuffix(":")
    return value if name.isdigit() else name
