"""Does the tool's leading imports, then forks for each command."""

import gc
import os
import sys

from . import command, ending
from .clocks import ClockWatch
from .forking import Forker
from .guard import Guard
from .program import MainModule, MainScript
from .protocol import BEGIN, READY, tell

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn

    from .learning import Learner


def main(known_modules: set[str], searches_own_folder: bool, writes_no_bytecode: bool) -> "NoReturn":
    depth_of_a_script = command.depth() - 1
    connection = int(os.environ.pop("LITCHECK_SERVER"))
    start, imports, kind, *details = sys.argv
    interpreter = sys.orig_argv[: sys.orig_argv.index(start)]
    learner = _learner(connection) if imports == "later" else None
    if learner is None:
        for name in sys.modules.keys() - known_modules - {"gc", "time"}:
            del sys.modules[name]
    program_type = MainModule if kind == "module" else MainScript
    program = program_type(searches_own_folder, *details)
    ending.thaw_on_demand()
    clocks = ClockWatch()
    tell(BEGIN)
    with clocks:
        _load(program, Guard())
    sys.dont_write_bytecode &= writes_no_bytecode
    if learner:
        learner.begin()
    needs_teardown = ending.freeze()
    forker = Forker(connection, learner)
    tell(READY)

    while True:
        descriptors = forker.receive()
        if learner and learner.learn():
            needs_teardown |= ending.freeze()
        if forker.fork(descriptors) == 0:
            break
    try:
        words = command.enter(descriptors)
        sys.orig_argv = [*interpreter, *words]
        run = program.enter(words, depth_of_a_script)
        clocks.renew()
        forker.leave(descriptors)
    except BaseException:
        os._exit(1)  # The worker spawns the command instead.
    _run(run, learner, needs_teardown)


def _learner(connection: int) -> "Learner":
    from .learning import Learner

    return Learner(connection)


def _load(program: MainScript | MainModule, guard: Guard) -> None:
    with guard:
        try:
            program.load(guard)
        except BaseException as error:
            guard.refuse(f"raises {type(error).__name__}")
    # Output that waits in a buffer shows as a system call only now.
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
        if stream:
            stream.flush()


def _run(program: "Callable[[], object]", learner: "Learner | None", needs_teardown: bool) -> "NoReturn":
    known = set(sys.modules)
    try:
        status = command.run(program)
    except BaseException:
        gc.unfreeze()
        raise  # The interpreter knows best what to print, and which status to give.
    finally:
        imported = {name: module for name, module in list(sys.modules.items()) if name not in known}
        if learner:
            learner.report(list(imported))
    gc.disable()  # The command is over, and so nothing is gained by collecting its garbage.
    ending.end(status, needs_teardown, imported.values())
