"""The servers of a run: which one takes a command, when another is worth loading, and which must make room for it."""

import itertools
import os
import socket
from dataclasses import dataclass, field
from typing import NamedTuple

from litcheck_harness.system.linux.memory import MemoryUse, total_bytes
from litcheck_harness.tools.warm.forecast import TESTS_FORESEEN
from litcheck_harness.tools.warm.messages import Demand, LoadedServer
from litcheck_harness.tools.warm.recipe import Recipe

BYTES_FOR_THE_RUN = 240 * 10**6
BYTES_FOR_A_TOOL = 120 * 10**6
"""One server may be larger than either limit, since a run under lit has one copy of that tool too."""
MAX_SERVERS = 128
MAX_POOLS = 1024
TESTS_FOR_A_HASH_SEED, TESTS_FOR_A_LAYOUT = 22, 100
"""How many tests may share what a fresh start draws anew, before their server is replaced."""
MISSES_IN_A_SHORT_RUN, MISSES_IN_A_LONG_RUN, MISSES_FOR_AN_EVICTION = 3, 1, 3
"""How many tests must have spawned a tool for want of a server before it gets one, which costs about as many starts."""
MIN_TESTS_AHEAD = 5
"""With fewer left, a new server would not earn its cost."""
MAX_LOSSES = 3
"""How often a tool's servers may die or go stale before the tool is left to be spawned."""
_USUAL_MEMORY = MemoryUse(10 * 10**6, {})


class _Key(NamedTuple):
    recipe: Recipe
    environment: tuple[tuple[str, str], ...]
    """A tool may read any variable as it starts, so a server only serves the one that it was started in."""
    folder: str | None


@dataclass(eq=False)
class ServerPool:
    """Servers that can take the same commands."""

    name: str
    recipe: Recipe
    tests_for_a_server: int
    servers: list["Server"] = field(default_factory=list)
    misses: dict[str, int] = field(default_factory=dict)
    """When each of the last few tests found no server."""
    losses: int = 0
    vacancies: int = 0
    """How many of its servers have served their full number of tests, and have not been replaced."""


@dataclass(eq=False)
class Server:
    number: int
    pool: ServerPool
    loaded: LoadedServer
    connection: socket.socket
    last_used: int
    tests: set[str] = field(default_factory=set)


class ServerPools:
    """Time is counted in demands. A server that is retired ends by itself, once its commands have."""

    def __init__(self) -> None:
        self.servers: dict[int, Server] = {}
        self.given_up: set[Recipe] = set()
        self._pools: dict[_Key, ServerPool] = {}
        """The least recently used comes first."""
        self._loading: list[ServerPool] = []
        self._memory: dict[Recipe, MemoryUse] = {}
        self._bound_to_folder: set[Recipe] = set()
        self._clock = itertools.count(1)

    def choose(self, demand: Demand) -> Server | ServerPool | None:
        """The server to fork from, the pool to load one for, or None if the command is to be spawned."""
        for recipe in demand.recipes:
            if recipe in self.given_up:
                break
            pool = self._pool_for(recipe, demand)
            for server in pool.servers:
                # Forks of one server share an address layout and a hash seed, which two commands of a test must not.
                if demand.test not in server.tests:
                    return server
            if self._deserves_another(pool, demand) and self._make_room(pool):
                pool.misses.clear()
                pool.vacancies = max(pool.vacancies - 1, 0)
                self._loading.append(pool)
                return pool
            pool.misses[demand.test] = next(self._clock)
            if len(pool.misses) > max(MISSES_IN_A_SHORT_RUN, MISSES_FOR_AN_EVICTION) + 1:
                del pool.misses[next(iter(pool.misses))]
        return None

    def end_loading(self, pool: ServerPool) -> None:
        self._loading.remove(pool)

    def add(self, recipe: Recipe, demand: Demand, loaded: LoadedServer, connection: socket.socket) -> Server:
        if loaded.uses_folder:
            self._bound_to_folder.add(recipe)
        self._memory[recipe] = loaded.memory
        pool, now = self._pool_for(recipe, demand), next(self._clock)
        server = self.servers[now] = Server(now, pool, loaded, connection, last_used=now)
        pool.servers.append(server)
        # Its size was only a guess so far.
        for other in self._least_recently_used()[:-1]:
            if _fit([each.loaded.memory for each in self.servers.values()]):
                break
            self.retire(other)
        return server

    def note_use(self, server: Server, test: str) -> None:
        server.tests.add(test)
        server.last_used = next(self._clock)
        if len(server.tests) >= server.pool.tests_for_a_server:
            server.pool.vacancies += 1
            self.retire(server)

    def note_spent(self, number: int) -> str | None:
        """Returns a note for the user if the tool is now given up."""
        if number not in self.servers:
            return None
        pool = self.servers[number].pool
        for server in list(pool.servers):
            self.retire(server)
        pool.vacancies = 0
        pool.losses += 1
        if pool.losses < MAX_LOSSES:
            return None
        self.given_up.add(pool.recipe)
        return f"{pool.name} is started afresh for each command: its files keep changing, or its servers dying"

    def withdraw(self, names: frozenset[str]) -> list[int]:
        """Retires the servers that keep a program of one of these names from being written. Returns their ids."""
        pids = []
        for server in list(self.servers.values()):
            paths = (server.loaded.program, server.pool.recipe.executable)
            if not names.isdisjoint(map(os.path.basename, paths)) and os.access(paths[0], os.W_OK):
                pids.append(server.loaded.pid)
                self.retire(server)
        return pids

    def retire(self, server: Server) -> None:
        del self.servers[server.number]
        server.pool.servers.remove(server)
        server.connection.close()

    def _pool_for(self, recipe: Recipe, demand: Demand) -> ServerPool:
        own = recipe.own_variables
        environment = tuple((name, "" if name in own else value) for name, value in demand.env.items())
        key = _Key(recipe, environment, demand.cwd if recipe in self._bound_to_folder else None)
        pool = self._pools.pop(key, None)
        if pool is None:
            tests = TESTS_FOR_A_HASH_SEED if recipe.draws_hash_seed(demand.env) else TESTS_FOR_A_LAYOUT
            pool = ServerPool(demand.name, recipe, tests)
        self._pools[key] = pool
        if len(self._pools) > MAX_POOLS:
            del self._pools[next(key for key, other in self._pools.items() if not other.servers)]
        return pool

    def _deserves_another(self, pool: ServerPool, demand: Demand) -> bool:
        if demand.tests_ahead < MIN_TESTS_AHEAD:
            return False
        if pool in self._loading and pool.recipe not in self._memory:
            return False  # The first shows whether the tool can be served, and how large it is.
        if pool.vacancies or self._is_foreseen(pool, demand):
            return True
        needed = MISSES_IN_A_LONG_RUN if demand.tests_ahead >= TESTS_FORESEEN else MISSES_IN_A_SHORT_RUN
        return len(pool.misses.keys() - {demand.test}) >= needed

    def _is_foreseen(self, pool: ServerPool, demand: Demand) -> bool:
        """The forecast knows only names. A tool's second pool is for another environment, perhaps of one test alone."""
        if not (pool.recipe.is_native or pool.servers or pool.misses):
            return False  # A fresh start of Python must come first, to write the bytecode that a server may not.
        is_first = pool.recipe not in self._memory and all(other.recipe != pool.recipe for other in self._loading)
        return bool(pool.servers or is_first) and self._size(pool) < demand.servers_foreseen

    def _size(self, pool: ServerPool) -> int:
        return len(pool.servers) + self._loading.count(pool)

    def _make_room(self, pool: ServerPool) -> bool:
        """A server gives way only if it has been idle while several tests in a row wanted this pool's."""
        count = self._size(pool)
        if count and (count + 1) * self._expected_memory(pool).own > BYTES_FOR_A_TOOL:
            return False
        coming = [self._expected_memory(each) for each in (pool, *self._loading)]
        misses = sorted(pool.misses.values())
        wanted_since = misses[-MISSES_FOR_AN_EVICTION] if len(misses) >= MISSES_FOR_AN_EVICTION else 0
        kept, evicted = self._least_recently_used(), []
        while not _fit(coming + [server.loaded.memory for server in kept]):
            if not kept or kept[0].last_used > wanted_since:
                return False
            evicted.append(kept.pop(0))
        for server in evicted:
            self.retire(server)
        return True

    def _expected_memory(self, pool: ServerPool) -> MemoryUse:
        return self._memory.get(pool.recipe, _USUAL_MEMORY)

    def _least_recently_used(self) -> list[Server]:
        return sorted(self.servers.values(), key=lambda server: server.last_used)


def _fit(uses: list[MemoryUse]) -> bool:
    return len(uses) == 1 or (len(uses) <= MAX_SERVERS and total_bytes(uses) <= BYTES_FOR_THE_RUN)
