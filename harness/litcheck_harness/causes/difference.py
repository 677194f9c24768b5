"""One way in which new output differs from old, as a value."""

from typing import NamedTuple


class Difference(NamedTuple):
    name: str
    """What an engineer would call it, such as `subw -> sub`. It names no value and no register."""
    general: str = ""
    """A wider name that is still true. Rare differences that share it make one group."""
    is_noise: bool = False
    """Whether the code is proved to compute the same. No heuristic sets this."""
    is_regression: bool = False
    """Whether the code now takes more of a resource. The name then has the figures, and `general` names the group."""
