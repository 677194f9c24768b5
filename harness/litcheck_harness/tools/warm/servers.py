"""The servers of one worker, and the choice between forking a command from one of them and spawning it."""

import os
from collections import Counter
from typing import TYPE_CHECKING

from litcheck_harness.system.launch import Launch, Process
from litcheck_harness.tools.warm.kinds import PER_COMMAND_VARIABLE, Kind, Unfit, kind_of
from litcheck_harness.tools.warm.policy import WarmPolicy

if TYPE_CHECKING:
    from litcheck_harness.tools.warm.connection import Server

__all__ = ["WarmPolicy", "WarmServers"]

MAX_SERVERS = 16
MAX_LOSSES = 3
"""How often a tool's server may die or go stale before the tool is left to be spawned."""

# A tool may read any variable as it starts, so a server only serves the environment that it was started in.
_Key = tuple[str, tuple[tuple[str, str], ...]]


class WarmServers:
    def __init__(self, policy: WarmPolicy) -> None:
        self._policy = policy
        self._kinds: dict[str, Kind | None] = {}
        self._spawned: Counter[int] = Counter()
        self._losses: Counter[str] = Counter()
        self._servers: dict[_Key, Server] = {}
        self._notices: list[str] = []

    def start(self, launch: Launch, test: str) -> Process | None:
        """None where the command has to be spawned."""
        if launch.executable not in self._kinds:
            self._kinds[launch.executable] = kind_of(launch.executable, self._policy)
        kind = self._kinds[launch.executable]
        if kind is None or not kind.suits(launch):
            return None
        key = (launch.executable, tuple({**launch.env, PER_COMMAND_VARIABLE: ""}.items()))
        if key in self._servers and self._servers[key].is_spent():
            return self.start(launch, test) if self._retire(key) else None
        server = self._servers.pop(key, None) or self._open_if_it_pays(key, kind, launch)
        if server is None:
            return None
        self._servers[key] = server  # Last, as the most recently used.
        if test in server.tests:
            return None
        server.tests.add(test)
        return server.fork(launch)

    def take_notices(self) -> list[str]:
        notices, self._notices = self._notices, []
        return notices

    def close(self) -> None:
        while self._servers:
            self._servers.popitem()[1].close()

    def _open_if_it_pays(self, key: _Key, kind: Kind, launch: Launch) -> "Server | None":
        if self._spawned[hash(key)] < kind.spawns_first or not self._make_room():
            self._spawned[hash(key)] += 1
            return None
        try:
            return kind.open_server(launch)
        except Unfit as why:
            self._give_up(launch.executable, str(why))
        except OSError as error:
            self._give_up(launch.executable, f"its server could not be started: {error}")
        return None

    def _make_room(self) -> bool:
        if len(self._servers) >= MAX_SERVERS:
            oldest = next((key for key, server in self._servers.items() if server.is_idle), None)
            if oldest is None:
                return False
            self._servers.pop(oldest).close()
            del self._spawned[hash(oldest)]
        return True

    def _retire(self, key: _Key) -> bool:
        """Not while one of its commands has still to be waited for."""
        if not self._servers[key].is_idle:
            return False
        self._servers.pop(key).close()
        executable = key[0]
        del self._kinds[executable]  # What was rebuilt may be another kind of program now.
        self._losses[executable] += 1
        if self._losses[executable] >= MAX_LOSSES:
            self._give_up(executable, "it keeps changing, or its server keeps dying")
        return True

    def _give_up(self, executable: str, reason: str) -> None:
        self._kinds[executable] = None
        self._notices.append(f"{os.path.basename(executable)} is started afresh for each command: {reason}")
