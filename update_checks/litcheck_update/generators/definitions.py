"""Which variables a block of checks may use, since an earlier block has defined them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from litcheck_update.generators.prefixes import runs_by_prefix
from litcheck_update.generators.preset import Quirks
from litcheck_update.generators.task import Run


@dataclass
class _Layer:
    variables: dict[str, str] = field(default_factory=dict)
    """From a value, as the tool prints it, to its variable."""
    names: set[str] = field(default_factory=set)


class Scope:
    """The variables that outlive a function, as one block sees them."""

    def __init__(self, read: Sequence[_Layer], written: Sequence[_Layer], chosen: dict[str, str] | None) -> None:
        """With `chosen`, a value has one name in the whole test, and counts as defined only if every layer has it."""
        self._read = read
        self._written = written
        self._chosen = chosen

    def variable(self, value: str) -> str | None:
        if self._chosen is not None:
            is_defined = all(value in layer.variables for layer in self._read)
            return self._chosen[value] if is_defined else None
        for layer in self._read:
            if value in layer.variables:
                return layer.variables[value]
        return None

    def define(self, value: str, name: str) -> str:
        if self._chosen is not None:
            name = self._chosen.setdefault(value, name)
        for layer in self._written:
            layer.variables[value] = name
            layer.names.add(name)
        return name

    def has_name(self, name: str) -> bool:
        return any(name in layer.names for layer in self._read)

    def values(self) -> Iterator[str]:
        for layer in self._read:
            yield from layer.variables


class Definitions:
    """A block may use what every run that shares its prefix has seen defined.

    Take runs with the prefixes `CHECK,A` and `CHECK,B`. After a definition under A alone, a block under CHECK has to
    define the variable again. After one under A and one under B, it may just use it.
    """

    def __init__(self, runs: Sequence[Run], quirks: Quirks) -> None:
        self._sharing = runs_by_prefix(runs)
        self._trusts_other_prefixes = quirks.trusts_other_prefixes
        self._layers: defaultdict[object, _Layer] = defaultdict(_Layer)
        self._chosen: dict[str, str] = {}
        self.lasting_mark = ""
        """What starts the name of a variable that must outlive a label."""
        if not quirks.keeps_plain_names and any(run.flags.enable_var_scope for run in runs):
            self.lasting_mark = "$"

    def scope(self, run: Run, prefix: str, *, alone: bool = False, turn: str | None = None) -> Scope:
        """`alone` and `turn` matter only to the rules of LLVM's scripts."""
        if self._trusts_other_prefixes:
            return self._scope_as_upstream(run, prefix, alone, turn)
        layers = [self._layers[other] for other in self._sharing[prefix]]
        return Scope(layers, layers, self._chosen)

    def of_run(self, run: Run) -> Scope:
        """Everything that a run sees defined."""
        return Scope([self._layers[run]], [], self._chosen)

    def _scope_as_upstream(self, run: Run, prefix: str, alone: bool, turn: str | None) -> Scope:
        """The scripts count on all that was defined under the prefixes to the left, unless a prefix is `alone`.

        What is defined in a `turn` is known only to that turn of this run.
        """
        left = [prefix] if alone else run.prefixes[run.prefixes.index(prefix) :: -1]
        layers = [self._layers[name] for name in left]
        if turn is not None:
            layers.insert(0, self._layers[run, turn])
        return Scope(layers, layers[:1], None)
