"""The manager's loop. It never waits for a tool: each server is loaded by a fork of the manager."""

import gc
import selectors
import socket
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from litcheck_harness.system.linux import forks
from litcheck_harness.system.linux.channels import Channel, receive_socket
from litcheck_harness.system.posix.groups import reap_ended_children
from litcheck_harness.tools.warm import opening
from litcheck_harness.tools.warm.messages import Demand, Lease, LoadedServer, Spent, Withdrawal
from litcheck_harness.tools.warm.pools import Server, ServerPool, ServerPools


@dataclass(eq=False)
class _Client:
    channel: Channel
    known_servers: set[int] = field(default_factory=set)
    load: "_Load | None" = None


@dataclass(eq=False)
class _Load:
    client: _Client
    demand: Demand
    pool: ServerPool
    loader: int
    result: Channel
    connection: socket.socket


class Lender:
    def __init__(self, listener: socket.socket) -> None:
        self._listener = listener
        self._selector = selectors.DefaultSelector()
        self._pools = ServerPools()
        self._plain_files: dict[bytes, int] = {}

    def run(self) -> None:
        """Until the main process hangs up."""
        gc.freeze()  # A collection would touch, and so copy, every inherited page.
        self._selector.register(self._listener, selectors.EVENT_READ)
        while True:
            for key, _ in self._selector.select():
                if isinstance(key.data, _Client):
                    self._hear(key.data)
                elif isinstance(key.data, _Load):
                    self._finish(key.data)
                elif not self._accept():
                    self._end_servers()
                    return

    def _accept(self) -> bool:
        content, end = receive_socket(self._listener, 1)
        if end:
            client = _Client(Channel(end))
            self._selector.register(client.channel, selectors.EVENT_READ, client)
        return bool(content)

    def _hear(self, client: _Client) -> None:
        try:
            message, _ = client.channel.receive()
        except (OSError, EOFError):
            self._selector.unregister(client.channel)
            client.channel.close()
            if client.load:  # Its test has timed out, perhaps because the tool hangs as it loads.
                forks.kill_if_child(client.load.loader)
            return
        match message:
            case Demand():
                self._meet(client, message)
            case Withdrawal(names):
                _answer(client, self._pools.withdraw(names))
            case Spent(number):
                _answer(client, self._pools.note_spent(number))

    def _meet(self, client: _Client, demand: Demand) -> None:
        choice = self._pools.choose(demand)
        if isinstance(choice, Server):
            self._lend(client, demand, choice)
        elif choice is None or not self._load(client, demand, choice):
            _answer(client, None)

    def _lend(self, client: _Client, demand: Demand, server: Server) -> None:
        footprint = None if server.number in client.known_servers else server.loaded.footprint
        ended = client.known_servers - self._pools.servers.keys()
        client.known_servers -= ended
        client.known_servers.add(server.number)
        lease = Lease(server.number, footprint, tuple(ended))
        _answer(client, lease, server.connection)
        self._pools.note_use(server, demand.test)

    def _load(self, client: _Client, demand: Demand, pool: ServerPool) -> bool:
        reap_ended_children()
        try:
            connection, servers_end = socket.socketpair()
            result, loaders_end = socket.socketpair()
            with servers_end, loaders_end:
                loader = self._fork(partial(self._be_loader, demand, pool, servers_end, loaders_end))
        except OSError:
            self._pools.end_loading(pool)
            return False
        client.load = _Load(client, demand, pool, loader, Channel(result), connection)
        self._selector.register(client.load.result, selectors.EVENT_READ, client.load)
        return True

    def _fork(self, work: Callable[[], None]) -> int:
        def main() -> None:
            for server in self._pools.servers.values():
                server.connection.close()  # A server that is retired meanwhile must not wait for this copy.
            work()

        return forks.fork_helper(main)

    def _be_loader(self, demand: Demand, pool: ServerPool, servers_end: socket.socket, result: socket.socket) -> None:
        Channel(result).send(opening.open_server(demand, pool.recipe, servers_end.fileno(), self._plain_files))

    def _finish(self, load: _Load) -> None:
        loaded: LoadedServer | str | None = None
        with suppress(OSError, EOFError):
            loaded, _ = load.result.receive()
        self._selector.unregister(load.result)
        load.result.close()
        load.client.load = None
        self._pools.end_loading(load.pool)
        if isinstance(loaded, LoadedServer):
            self._plain_files.update(loaded.plain_files)
            server = self._pools.add(load.pool.recipe, load.demand, loaded, load.connection)
            self._lend(load.client, load.demand, server)
        else:
            load.connection.close()
            self._pools.given_up.add(load.pool.recipe)
            _answer(load.client, loaded)

    def _end_servers(self) -> None:
        pids = [server.loaded.pid for server in self._pools.servers.values()]
        for server in list(self._pools.servers.values()):
            self._pools.retire(server)
        for pid in pids:
            forks.kill_if_child(pid)
        reap_ended_children()


def _answer(client: _Client, answer: object, attached: socket.socket | None = None) -> None:
    with suppress(OSError):  # The loop will see that it has gone.
        client.channel.send(answer, attached)
