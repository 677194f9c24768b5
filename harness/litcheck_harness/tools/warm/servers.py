"""A worker's use of the run's servers: it forks a command from one of them where it can."""

import os
import pickle
import socket
from collections.abc import Iterable, Sequence
from typing import Any

from litcheck_harness.system.launch import Launch, Process
from litcheck_harness.system.linux.channels import Channel
from litcheck_harness.system.posix.groups import kill_rest_of_own_group
from litcheck_harness.tools.warm import busy
from litcheck_harness.tools.warm.command import ForkedCommand, ServerGone, fork_command
from litcheck_harness.tools.warm.footprint import Footprint
from litcheck_harness.tools.warm.forecast import Forecast
from litcheck_harness.tools.warm.manager import ServerManager
from litcheck_harness.tools.warm.messages import Demand, Lease, Spent, Withdrawal
from litcheck_harness.tools.warm.policy import WarmPolicy
from litcheck_harness.tools.warm.recipe import ForkRequest, request_for


class WarmServers:
    def __init__(self, manager: ServerManager, forecast: Forecast) -> None:
        """Made before the workers are forked, so that each has its own."""
        self._forecast = forecast
        self._manager = manager
        self._channel: Channel | None = None
        self._footprints: dict[int, Footprint] = {}
        self._commands: list[ForkedCommand] = []
        self._notices: list[str] = []
        self._test = ""
        self._folders: Sequence[str] = ()
        self._withdrawn: frozenset[str] = frozenset()

    def turn_to(self, test: str, folders: Sequence[str], lines: Iterable[str], policy: WarmPolicy) -> None:
        self._test, self._folders = test, folders
        self._withdrawn = busy.programs_named_as_data(lines, policy)
        if self._withdrawn:
            ending, _ = self._ask(Withdrawal(self._withdrawn))
            busy.wait_until_ended(ending or ())

    def start(self, launch: Launch, policy: WarmPolicy, tests_ahead: float) -> Process | None:
        """None where the command has to be spawned."""
        request = request_for(launch, policy)
        if request is None or self._is_withdrawn(request.recipes[0].executable):
            return None
        name, env = request.name, dict(launch.env)
        foreseen = self._forecast.servers_that_pay(name, tests_ahead)
        demand = Demand(name, request.recipes, env, launch.cwd, self._test, self._folders, tests_ahead, foreseen)
        answer, server = self._ask(demand)
        if server is None:
            return None
        with server:
            return self._fork(answer, server, request, launch)

    def take_notices(self) -> list[str]:
        notices, self._notices = self._notices, []
        return notices

    def kill_commands(self) -> None:
        """With whatever they have left running, which is in the worker's group though it is not its descendant."""
        while self._commands:
            command = self._commands.pop()
            if not command.is_over:
                command.kill()
        kill_rest_of_own_group()

    def close(self) -> None:
        if self._channel:
            self._channel.close()
        self._channel = None
        self._footprints.clear()

    def _is_withdrawn(self, program: str) -> bool:
        if not self._withdrawn:
            return False
        names = {os.path.basename(program), os.path.basename(os.path.realpath(program))}
        return bool(names & self._withdrawn) and os.access(program, os.W_OK)

    def _fork(self, lease: Lease, server: socket.socket, request: ForkRequest, launch: Launch) -> Process | None:
        for number in lease.ended:
            self._footprints.pop(number, None)
        if lease.footprint:
            self._footprints[lease.server] = pickle.loads(lease.footprint)
        try:
            if self._footprints[lease.server].has_changed():
                raise ServerGone
            command = fork_command(request.name, server, launch, request.words)
        except ServerGone:
            self._ask(Spent(lease.server))
            return None
        if command:
            self._commands = [*(other for other in self._commands if not other.is_over), command]
        return command

    def _ask(self, message: object) -> tuple[Any, socket.socket | None]:
        """The manager's answer, which is None if the manager has gone."""
        try:
            self._channel = self._channel or self._manager.connect()
            self._channel.send(message)
            answer, attached = self._channel.receive()
        except (OSError, EOFError):
            self.close()
            return None, None
        except BaseException:
            self.close()  # After a timeout, the answer would be taken for that to the next question.
            raise
        if isinstance(answer, str):
            self._notices.append(answer)
        return answer, attached
