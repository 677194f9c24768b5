"""Starts the processes of one worker, each in the fastest way that behaves the same."""

import math
import mmap
import os
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from litcheck_harness.llvm import embedded
from litcheck_harness.system.current import host
from litcheck_harness.system.launch import CANNOT_HONOUR, Launch, Process, ProcessLost
from litcheck_harness.tools.stand_ins import StandIns
from litcheck_harness.tools.toolchain import Toolchain
from litcheck_harness.tools.warm.policy import WarmPolicy
from litcheck_harness.workers.spare_cores import SpareCores

if TYPE_CHECKING:
    from litcheck_harness.tools.warm.servers import WarmServers


class _EmbeddedProcess(NamedTuple):
    tool: str
    child: Process
    refusal: mmap.mmap
    """Memory shared with the child, where it says what it could not do."""

    @property
    def pid(self) -> int | None:
        return self.child.pid

    def wait(self) -> int:
        status = self.child.wait()
        if status == CANNOT_HONOUR:
            reason = os.fsdecode(self.refusal[:].rstrip(b"\0")) or f"the embedded {self.tool} cannot run this command"
            raise ProcessLost(f"{reason}; name a full LLVM with --llvm=DIR")
        return status


class Toolbox:
    def __init__(self, scratch: str, spare_cores: SpareCores, servers: "WarmServers | None" = None) -> None:
        self.spare_cores = spare_cores
        self._scratch = scratch
        self._stand_ins: list[tuple[Toolchain, StandIns]] = []
        self._servers = servers
        self._notices: list[str] = []
        self.used_servers = False
        self.tests_ahead = math.inf
        """About how many more the run has left, which tells whether a server can still pay."""

    def turn_to(self, test: str, suite_folders: Sequence[str], lines: Iterable[str], policy: WarmPolicy) -> None:
        """Says whose commands follow. No server serves two commands of one test, however often the test is run."""
        if self._servers:
            self._servers.turn_to(test, suite_folders, lines, policy)

    def stand_ins(self, toolchain: Toolchain) -> StandIns:
        for known, stand_ins in self._stand_ins:
            if known == toolchain:
                return stand_ins
        self._stand_ins.append((toolchain, StandIns(toolchain, self._scratch)))
        return self._stand_ins[-1][1]

    def start(self, launch: Launch, policy: WarmPolicy) -> Process:
        if policy.enabled and self._servers:
            process = self._servers.start(launch, policy, self.tests_ahead)
            if process:
                self.used_servers = True
                return process
        elif policy.enabled and not host.has_fast_paths and policy.names(host.program_name(launch.executable)):
            self._notices = ["this system has no warm starts, so every command was started afresh"]
        return host.spawn(launch)

    def start_embedded(self, tool: str, launch: Launch) -> Process:
        llvm = self.llvm
        if isinstance(llvm, embedded.Unavailable):
            raise ProcessLost(llvm.reason)
        refusal = mmap.mmap(-1, mmap.PAGESIZE)
        main = partial(llvm.main, tool, launch.argv[1:], lambda text: refusal.write(os.fsencode(text)[: len(refusal)]))
        return _EmbeddedProcess(tool, host.call(launch, main), refusal)

    def take_notices(self) -> list[str]:
        return self._servers.take_notices() if self._servers else self._notices

    def close(self) -> None:
        if self._servers:
            self._servers.close()

    def stop_everything(self) -> None:
        """Ends every process that this worker started, directly or not. The toolbox stays usable."""
        if self._servers:
            self._servers.kill_commands()
        host.end_own_descendants()

    @cached_property
    def llvm(self) -> "embedded.EmbeddedLlvm | embedded.Unavailable":
        return embedded.load()
