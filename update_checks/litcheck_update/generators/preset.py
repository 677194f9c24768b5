"""The sets of options with which checks can be generated."""

from enum import Enum, auto


class Preset(Enum):
    """In the order in which an update tries them."""

    UPSTREAM = auto()
    """The bytes of LLVM's script. They may miss a function or fail, so they are used only where they are valid."""
    SAFE = auto()
    """Every function is checked, in the output's order, under prefixes that hold."""
    STRICT = auto()
    """As SAFE, with anchored labels and with variables that match one name only."""
