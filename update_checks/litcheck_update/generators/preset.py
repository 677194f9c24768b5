"""The options of a check generator, and the sets of them that an update tries in turn."""

from dataclasses import dataclass, fields
from enum import Enum, auto


@dataclass(frozen=True)
class Quirks:
    """The ways of LLVM's scripts that shape their bytes, and that can also make a check fail or go missing.

    With none of them, every function is checked, in the output's order, under prefixes that hold.
    """

    splits_by_patterns: bool = False
    """Functions are found in the output by the scripts' regexes, which miss quoted names and unusual headers."""
    places_by_patterns: bool = False
    """So they are in the test. Old checks between functions stay, and are known only after `;`, `#` or `//`."""
    takes_first_prefix: bool = False
    """A RUN line takes its first prefix that has no conflict, or else gets no checks. Blocks keep the test's order."""
    lists_unlabelled_prefixes: bool = False
    """A prefix with no label is listed as unused, even if it checks globals."""
    trusts_other_prefixes: bool = False
    """A block uses variables that were defined under the prefixes to the left, which another RUN line may lack."""
    keeps_plain_names: bool = False
    """A variable is named after its value, even if that name is taken or invalid."""
    escapes_little: bool = False
    """Output that reads as a directive of FileCheck is written as it is, and no line is split for FileCheck's sake."""
    scrubs_roughly: bool = False
    """Lines are cut and compared by simple rules: a `;` starts a comment even in a string, for instance."""
    checks_every_empty_line: bool = False
    """Even after a filter has dropped the line before it."""
    keeps_short_labels: bool = False
    """`@f(` is the label even if a call of `f` comes first."""
    matches_globals_by_offset: bool = False
    """Two RUN lines share the check of a global only if they print it at the same offset."""


class Preset(Enum):
    """In the order in which an update tries them."""

    UPSTREAM = auto()
    """Every quirk, which gives the bytes of LLVM's script. They are used wherever they are valid."""
    SAFE = auto()
    """No quirk."""
    STRICT = auto()
    """No quirk, with anchored labels and with variables that match one name only."""

    @property
    def quirks(self) -> Quirks:
        return Quirks(**{field.name: self is Preset.UPSTREAM for field in fields(Quirks)})
