"""The servers of one worker, and the choice between forking a command from one of them and spawning it."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from litcheck_harness.system.launch import Launch, Process
from litcheck_harness.tools.warm.policy import Unfit, WarmPolicy
from litcheck_harness.tools.warm.recipe import Recipe, request_for

if TYPE_CHECKING:
    from litcheck_harness.tools.warm.connection import Server

__all__ = ["WarmPolicy", "WarmServers"]

MAX_FOR_A_TOOL = 16
"""In LLVM's suites, 96% of the calls of `llc` are among the first 16 of their test."""
MAX_FOR_A_WORKER = 48
MAX_POOLS = 1024
TESTS_BEFORE_THE_FIRST, TESTS_BEFORE_ANOTHER = 3, 1
"""How many tests must have spawned a tool for want of a server before it gets one, which costs about as many starts."""
MANY_TESTS_AHEAD = 100
"""With so many left, a tool that two tests have used is all but sure to be used again."""
MIN_TESTS_AHEAD = 5
"""With fewer left for the worker to run, a new server would not earn its cost."""
MAX_LOSSES = 3
"""How often a tool's servers may die or go stale before the tool is left to be spawned."""


class _Key(NamedTuple):
    recipe: Recipe
    environment: tuple[tuple[str, str], ...]
    """A tool may read any variable as it starts, so a server only serves the one that it was started in."""
    folder: str | None


@dataclass
class _Pool:
    servers: list["Server"] = field(default_factory=list)
    unserved_tests: set[str] = field(default_factory=set)
    losses: int = 0


class WarmServers:
    def __init__(self, policy: WarmPolicy) -> None:
        self._policy = policy
        self._pools: dict[_Key, _Pool] = {}
        """The least recently used comes first."""
        self._bound_to_folder: set[Recipe] = set()
        self._given_up: set[Recipe] = set()
        self._notices: list[str] = []

    def start(self, launch: Launch, test: str, tests_ahead: float) -> Process | None:
        """None where the command has to be spawned."""
        request = request_for(launch, self._policy)
        if request is None:
            return None
        for recipe in request.recipes:
            if recipe in self._given_up:
                break
            try:
                server = self._server_for(request.name, recipe, launch, test, tests_ahead)
            except Unfit as why:
                self._given_up.add(recipe)
                self._notices.append(str(why))
                break
            if server:
                server.tests.add(test)
                return server.fork(launch, recipe.own_variables, request.words)
        return None

    def take_notices(self) -> list[str]:
        notices, self._notices = self._notices, []
        return notices

    def close(self) -> None:
        for pool in self._pools.values():
            while pool.servers:
                pool.servers.pop().close()

    def _server_for(self, name: str, recipe: Recipe, launch: Launch, test: str, ahead: float) -> "Server | None":
        pool = self._pool_for(recipe, launch)
        # Forks of one server share an address layout and a hash seed, which two commands of a test must not.
        server = next((server for server in pool.servers if test not in server.tests), None)
        if server and not server.is_spent():
            return server
        if server:
            self._retire_spent(name, pool)
        enough = TESTS_BEFORE_ANOTHER if pool.servers or ahead >= MANY_TESTS_AHEAD else TESTS_BEFORE_THE_FIRST
        if len(pool.unserved_tests - {test}) < enough:
            pool.unserved_tests.add(test)
            return None
        if not (ahead >= MIN_TESTS_AHEAD and len(pool.servers) < MAX_FOR_A_TOOL and self._make_room(pool)):
            return None
        pool.unserved_tests.clear()
        # Slow to import, and a small suite never comes here.
        from litcheck_harness.tools.warm.opening import open_server

        server = open_server(name, recipe, launch, is_first=not pool.servers)
        if server.footprint.uses_folder and recipe not in self._bound_to_folder:
            self._bound_to_folder.add(recipe)
            pool = self._pool_for(recipe, launch)
        pool.servers.append(server)
        return server

    def _pool_for(self, recipe: Recipe, launch: Launch) -> _Pool:
        own = recipe.own_variables
        environment = tuple((name, "" if name in own else value) for name, value in launch.env.items())
        key = _Key(recipe, environment, launch.cwd if recipe in self._bound_to_folder else None)
        pool = self._pools[key] = self._pools.pop(key, _Pool())
        if len(self._pools) > MAX_POOLS:
            del self._pools[next(key for key, pool in self._pools.items() if not pool.servers)]
        return pool

    def _make_room(self, wanting: _Pool) -> bool:
        if sum(len(pool.servers) for pool in self._pools.values()) < MAX_FOR_A_WORKER:
            return True
        for pool in self._pools.values():
            if pool is not wanting and pool.servers and pool.servers[-1].is_idle:
                pool.servers.pop().close()
                return True
        return False

    def _retire_spent(self, name: str, pool: _Pool) -> None:
        """Not one with a command that has still to be waited for."""
        for server in [server for server in pool.servers if server.is_idle and server.is_spent()]:
            pool.servers.remove(server)
            server.close()
        pool.losses += 1
        if pool.losses >= MAX_LOSSES:
            raise Unfit(f"{name} is started afresh for each command: its files keep changing, or its servers dying")
