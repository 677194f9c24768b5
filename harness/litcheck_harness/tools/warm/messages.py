"""What workers, the manager of the servers and its loaders say to each other."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from litcheck_harness.system.linux.memory import MemoryUse
from litcheck_harness.tools.warm.recipe import Recipe


class Demand(NamedTuple):
    """A worker has a command to start. It is answered with a Lease, a note to pass on to the user, or None."""

    name: str
    recipes: Sequence[Recipe]
    env: Mapping[str, str]
    cwd: str
    test: str
    suite_folders: Sequence[str]
    tests_ahead: float
    servers_foreseen: int
    """How many servers of this tool the tests ahead seem to pay for."""


class Lease(NamedTuple):
    """Leave to fork one command. The server's socket comes with it."""

    server: int
    footprint: bytes | None
    """Pickled. Each worker is sent it once."""
    ended: Sequence[int]
    """Servers whose footprints the worker can forget."""


class Spent(NamedTuple):
    """A server has died, or has read something that has since changed. It is answered with a note, or None."""

    server: int


class Withdrawal(NamedTuple):
    """A test may write to the programs of these names. It is answered with the ids of servers that are now ending."""

    names: frozenset[str]


class LoadedServer(NamedTuple):
    pid: int
    program: str
    """The file that it runs, with links resolved."""
    footprint: bytes
    uses_folder: bool
    memory: MemoryUse
    plain_files: Mapping[bytes, int]
