"""Workers that each have a job object."""

import os
import subprocess
import sys
from contextlib import suppress
from functools import cache, partial
from io import BufferedReader, BufferedWriter
from typing import BinaryIO

from litcheck_harness.system.fresh_python import arguments_to_call, serve_on_standard_streams
from litcheck_harness.system.interface import Serve
from litcheck_harness.system.windows import require_windows
from litcheck_harness.system.windows.kernel import JobObject
from litcheck_harness.system.windows.pipes import pipe

require_windows()


class WorkerInJob:
    def __init__(self, serve: Serve) -> None:
        # A virtual environment's python.exe only starts the real one, which might then miss the job.
        python = getattr(sys, "_base_executable", sys.executable)
        env = {**os.environ, "__PYVENV_LAUNCHER__": sys.executable} if python != sys.executable else None
        command = [python, *arguments_to_call(partial(_serve, serve))]
        (job_reader, job_writer), (result_reader, result_writer) = pipe(), pipe()
        with job_reader, result_writer:
            # In a new group, it leaves Ctrl-C to litcheck. It starts nothing before it has read a job.
            self._process = subprocess.Popen(
                command,
                stdin=job_reader,
                stdout=result_writer,
                env=env,
                creationflags=subprocess.CREATE_NEW_PROCESS_GROUP,
            )
        self._job = JobObject(self._process.pid)
        self.jobs: BinaryIO = BufferedWriter(job_writer)
        self.results: BinaryIO = BufferedReader(result_reader)

    def note_idle(self) -> None:
        pass

    def end(self, was_busy: bool) -> int:
        self._job.end_members()
        self._job.close()
        with suppress(OSError):
            self.jobs.close()
        self.results.close()
        return self._process.wait()


@cache
def own_job() -> JobObject:
    """Within the one that litcheck holds. It knows the worker's descendants even after their parents have gone."""
    return JobObject(os.getpid())


def _serve(serve: Serve) -> None:
    serve_on_standard_streams(partial(_serve_in_own_job, serve))


def _serve_in_own_job(serve: Serve, jobs: BufferedReader, results: BinaryIO) -> None:
    jobs.peek(1)  # By then litcheck has made its job object, which must be the outer one.
    own_job()
    serve(jobs, results)
