"""`litcheck run`, with an account of where its CPU time goes: `accounts LEDGER usual|eager FLAGS...`.

Each of its processes adds a line of JSON to the ledger. An eager run forks every command that can be forked.
"""

import json
import os
import sys
import time
from collections import Counter
from collections.abc import Callable
from functools import wraps
from typing import Any

from litcheck.commands import run
from litcheck_harness.builtin_programs import filecheck
from litcheck_harness.runner import verdict
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_harness.tools.warm import connection, opening, servers

FORKED, SPAWNED = "commands that were forked", "commands that were spawned"
SERVERS, WATCHING, FORKING = "servers: loading and forking", "watching servers load", "starting commands"
DISCOVERY, SCHEDULING = "start and discovery", "scheduling and reports"
SCRIPTS, PIPES, MATCHING = "reading RUN lines", "shell and pipes", "matching"


class Account:
    """Of one process. At any moment one part is charged."""

    def __init__(self) -> None:
        self.seconds: Counter[str] = Counter()
        self._part, self._since = DISCOVERY, 0.0

    def begin_anew(self) -> None:
        self.seconds.clear()
        self._part, self._since = SCHEDULING, 0.0

    def turn_to(self, part: str) -> str:
        now, before = time.process_time(), self._part
        self.seconds[before] += now - self._since  # type: ignore[assignment]
        self._part, self._since = part, now
        return before

    def charge(self, part: str, owner: Any, name: str) -> None:
        function = getattr(owner, name)

        @wraps(function)
        def charged(*arguments: Any, **keywords: Any) -> Any:
            before = self.turn_to(part)
            try:
                return function(*arguments, **keywords)
            finally:
                self.turn_to(before)

        setattr(owner, name, charged)

    def write(self, ledger: str) -> None:
        self.turn_to(SCHEDULING)
        with open(ledger, "a") as file:
            print(json.dumps(self.seconds), file=file)


def before(owner: Any, name: str, action: Callable[[Any], None]) -> None:
    method = getattr(owner, name)

    def preceded(self: Any) -> None:
        action(self)
        method(self)

    setattr(owner, name, preceded)


def main(ledger: str, manner: str, *flags: str) -> int:
    account = Account()
    os.register_at_fork(after_in_child=account.begin_anew)
    if manner == "eager":
        vars(servers).update(TESTS_BEFORE_THE_FIRST=0, TESTS_BEFORE_ANOTHER=0, MIN_TESTS_AHEAD=0)
        vars(servers).update(MAX_FOR_A_TOOL=128, MAX_FOR_A_WORKER=256)
    account.charge(SCHEDULING, run, "_run")
    account.charge(SCRIPTS, verdict, "read_script")
    account.charge(PIPES, verdict, "execute")
    account.charge(FORKING, Toolbox, "start")
    account.charge(WATCHING, opening, "open_server")
    account.charge(MATCHING, filecheck, "run")

    def close_server(server: connection.Server) -> None:
        with open(f"/proc/{server.pid}/stat") as file:
            ticks = [int(field) / os.sysconf("SC_CLK_TCK") for field in file.read().rpartition(")")[2].split()[11:15]]
        with open(f"/proc/{server.pid}/schedstat") as file:  # Its own time is too short to count in ticks.
            account.seconds.update({SERVERS: int(file.read().split()[0]) / 1e9, FORKED: sum(ticks[2:])})

    def close_worker(toolbox: Toolbox) -> None:
        close_servers(toolbox)
        account.write(ledger)

    before(connection.Server, "close", close_server)
    close_servers = Toolbox.close
    before(Toolbox, "close", close_worker)
    status = run.main(flags)
    account.write(ledger)
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
