"""`litcheck run`, with an account of where its CPU time goes: `accounts LEDGER usual|eager FLAGS...`.

Each of its processes adds a line of JSON to the ledger. An eager run forks every command that can be forked.
"""

import json
import os
import resource
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any

from litcheck.commands import run
from litcheck_harness.builtin_programs import filecheck
from litcheck_harness.runner import verdict
from litcheck_harness.system.posix import require_posix
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_harness.tools.warm import lending, opening, pools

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


def after(owner: Any, name: str, action: Callable[..., None]) -> None:
    function = getattr(owner, name)

    def followed(*arguments: Any) -> Any:
        result = function(*arguments)
        action(*arguments)
        return result

    setattr(owner, name, followed)


def main(ledger: str, manner: str, *flags: str) -> int:
    require_posix()
    account = Account()
    os.register_at_fork(after_in_child=account.begin_anew)
    if manner == "eager":
        vars(pools).update(MISSES_IN_A_SHORT_RUN=0, MISSES_IN_A_LONG_RUN=0, MIN_TESTS_AHEAD=0)
        vars(pools).update(BYTES_FOR_A_TOOL=10**9, BYTES_FOR_THE_RUN=4 * 10**9, MAX_SERVERS=512)
    account.charge(SCHEDULING, run, "_run")
    account.charge(SCRIPTS, verdict, "read_script")
    account.charge(PIPES, verdict, "execute")
    account.charge(FORKING, Toolbox, "start")
    account.charge(FORKING, lending.Lender, "run")
    account.charge(WATCHING, opening, "open_server")
    account.charge(MATCHING, filecheck, "run")

    def write_loader(*_: object) -> None:
        account.turn_to(WATCHING)
        account.seconds = Counter({WATCHING: account.seconds.total(), FORKED: -account.seconds.total()})
        account.write(ledger)

    def note_server(_: object, server: pools.Server) -> None:
        with suppress(OSError), open(f"/proc/{server.loaded.pid}/schedstat") as file:
            seconds = int(file.read().split()[0]) / 1e9
            account.seconds.update({SERVERS: seconds, FORKED: -seconds})

    def write_manager(*_: object) -> None:
        """The forked commands are all of its descendants but the loaders and the servers."""
        descendants = resource.getrusage(resource.RUSAGE_CHILDREN)
        account.seconds.update({FORKED: descendants.ru_utime + descendants.ru_stime})
        account.write(ledger)

    after(opening, "open_server", write_loader)
    after(pools.ServerPools, "retire", note_server)
    after(lending.Lender, "run", write_manager)
    after(Toolbox, "close", lambda _: account.write(ledger))
    status = run.main(flags)
    account.write(ledger)
    return status


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
