"""A built-in command as a process of its own. It imports little, since that process may be a new Python."""

from collections.abc import Callable

from litcheck_harness.builtin_programs.call import Call, Reply, note_refusal
from litcheck_harness.builtin_programs.files import read_bounded
from litcheck_harness.system.current import host
from litcheck_harness.system.descriptors import write_all
from litcheck_harness.system.launch import Launch


def run_builtin(builtin: Callable[[Call], Reply], installed: str, launch: Launch, refusals: str) -> int:
    """`installed` is the program that it stands in for, if any. `refusals` is the file that says why it gave up."""
    has_read = False

    def read_stdin() -> bytes:
        nonlocal has_read
        has_read = True
        return read_bounded(0)

    reply = builtin(Call(launch.argv, launch.cwd, launch.env, read_stdin))
    if reply.gave_up and installed and not has_read:
        host.become(installed, launch.argv, launch.env)
    if reply.gave_up:
        note_refusal(refusals, reply.gave_up)
    try:
        write_all(1, reply.stdout)
        write_all(2, reply.stderr)
    except OSError:
        return 1
    return reply.status
