"""Workers that each lead a group of processes."""

import os
import subprocess
import sys
from abc import ABC, abstractmethod
from contextlib import suppress
from functools import partial
from typing import BinaryIO, cast

from litcheck_harness.system.fresh_python import arguments_to_call, serve_on_standard_streams
from litcheck_harness.system.interface import Serve
from litcheck_harness.system.posix import require_posix, terminal
from litcheck_harness.system.posix.groups import kill_group, kill_tree

require_posix()


class GroupLeader(ABC):
    pid: int
    jobs: BinaryIO
    results: BinaryIO

    def note_idle(self) -> None:
        terminal.take_back(self.pid)

    def end(self, was_busy: bool) -> int:
        if was_busy:
            kill_tree(self.pid)
        else:
            kill_group(self.pid)
        had_terminal = terminal.take_back(self.pid)
        self.close()
        status = self.wait()
        if had_terminal and status == terminal.ENDED_BY_CTRL_C:
            raise KeyboardInterrupt  # It was meant for the whole run.
        return status

    def close(self) -> None:
        with suppress(BrokenPipeError):
            self.jobs.close()
        self.results.close()

    @abstractmethod
    def wait(self) -> int: ...


class SpawnedWorker(GroupLeader):
    def __init__(self, serve: Serve) -> None:
        command = [sys.executable, *arguments_to_call(partial(_serve, serve, os.getpgrp()))]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, process_group=0)
        self.pid = self._process.pid
        self.jobs, self.results = cast(BinaryIO, self._process.stdin), cast(BinaryIO, self._process.stdout)
        # Its input ends only when litcheck is killed. It has a group of its own, to outlive a kill of litcheck's.
        guard = ["/bin/sh", "-c", f"read -r line; kill -s KILL -- -{self.pid}"]
        self._guard = subprocess.Popen(
            guard, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, process_group=0
        )

    def wait(self) -> int:
        # The guard first: until the worker has been waited for, the id of its group cannot go to another.
        self._guard.kill()
        self._guard.communicate()
        return self._process.wait()


def _serve(serve: Serve, litchecks_group: int) -> None:
    terminal.borrow_on_demand(litchecks_group)
    serve_on_standard_streams(serve)
