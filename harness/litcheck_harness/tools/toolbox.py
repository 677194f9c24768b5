"""Starts the processes of one worker, each in the fastest way that behaves the same."""

import math
import mmap
import os
from functools import cached_property, partial
from typing import NamedTuple

from litcheck_harness.llvm import embedded
from litcheck_harness.system.launch import CANNOT_HONOUR, Launch, Process, ProcessLost
from litcheck_harness.system.process_tree import kill_descendants, reap_ended_children
from litcheck_harness.system.spawn import fork, spawn
from litcheck_harness.tools.stand_ins import StandIns
from litcheck_harness.tools.toolchain import Toolchain
from litcheck_harness.tools.warm.servers import WarmPolicy, WarmServers
from litcheck_harness.workers.spare_cores import SpareCores


class _EmbeddedProcess(NamedTuple):
    tool: str
    child: Process
    refusal: mmap.mmap
    """Memory shared with the child, where it says what it could not do."""

    def wait(self) -> int:
        status = self.child.wait()
        if status == CANNOT_HONOUR:
            reason = os.fsdecode(self.refusal[:].rstrip(b"\0")) or f"the embedded {self.tool} cannot run this command"
            raise ProcessLost(f"{reason}; name a full LLVM with --llvm=DIR")
        return status


class Toolbox:
    def __init__(self, scratch: str, spare_cores: SpareCores) -> None:
        self.spare_cores = spare_cores
        self._scratch = scratch
        self._stand_ins: list[tuple[Toolchain, StandIns]] = []
        self._servers: dict[WarmPolicy, WarmServers] = {}
        self._test = ""
        self.used_servers = False
        self.tests_ahead = math.inf
        """About how many more this worker will run, which tells whether a server can still pay."""

    def turn_to(self, test: str) -> None:
        """Says whose commands follow. No server serves two commands of one test, however often the test is run."""
        self._test = test

    def stand_ins(self, toolchain: Toolchain) -> StandIns:
        for known, stand_ins in self._stand_ins:
            if known == toolchain:
                return stand_ins
        self._stand_ins.append((toolchain, StandIns(toolchain, self._scratch)))
        return self._stand_ins[-1][1]

    def start(self, launch: Launch, policy: WarmPolicy) -> Process:
        if policy.enabled:
            if policy not in self._servers:
                self._servers[policy] = WarmServers(policy)
            if process := self._servers[policy].start(launch, self._test, self.tests_ahead):
                self.used_servers = True
                return process
        return spawn(launch)

    def start_embedded(self, tool: str, launch: Launch) -> Process:
        llvm = self.llvm
        if isinstance(llvm, embedded.Unavailable):
            raise ProcessLost(llvm.reason)
        refusal = mmap.mmap(-1, mmap.PAGESIZE)
        main = partial(llvm.main, tool, launch.argv[1:], lambda text: refusal.write(os.fsencode(text)[: len(refusal)]))
        return _EmbeddedProcess(tool, fork(launch, main), refusal)

    def take_notices(self) -> list[str]:
        return [notice for servers in self._servers.values() for notice in servers.take_notices()]

    def close(self) -> None:
        for servers in self._servers.values():
            servers.close()

    def stop_everything(self) -> None:
        """Ends every process that this worker started, directly or not. The toolbox stays usable."""
        kill_descendants(os.getpid())
        self.close()
        reap_ended_children()

    @cached_property
    def llvm(self) -> "embedded.EmbeddedLlvm | embedded.Unavailable":
        return embedded.load()
