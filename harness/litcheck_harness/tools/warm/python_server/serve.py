"""Does the tool's leading imports, then forks for each command."""

import _socket
import gc
import os
import sys

from . import command, ending
from .guard import Guard
from .program import Module, Script
from .protocol import DESCRIPTORS, REQUEST, answer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import NoReturn

    from .learning import Learner


def main(known_modules: set[str], searches_own_folder: bool, writes_no_bytecode: bool) -> "NoReturn":
    connection = int(os.environ.pop("LITCHECK_SERVER"))
    start, imports, kind, *details = sys.argv
    interpreter = sys.orig_argv[: sys.orig_argv.index(start)]
    learner = _learner() if imports == "later" else None
    if learner is None:
        for name in sys.modules.keys() - known_modules - {"gc"}:
            del sys.modules[name]
    program = Module(searches_own_folder, *details) if kind == "module" else Script(searches_own_folder, *details)
    ending.thaw_on_demand()
    os.write(connection, b".")
    _load(program, Guard(connection))
    sys.dont_write_bytecode &= writes_no_bytecode
    if learner:
        learner.begin()
    needs_teardown = ending.freeze()
    answer(connection, 0)

    while True:
        wait_for, umask, words, descriptors = _receive(connection)
        if wait_for:
            answer(connection, os.waitpid(wait_for, 0)[1])
            if learner:
                learner.read_report(wait_for)
            continue
        variable, *words = words
        if learner and learner.learn():
            needs_teardown |= ending.freeze()
        child = learner.fork(variable) if learner else os.fork()
        if child == 0:
            os.close(connection)
            command.enter(descriptors, umask, variable)
            sys.orig_argv = [*interpreter, *words]
            _run(program.enter(words), learner, needs_teardown)
        for passed in descriptors:
            os.close(passed)
        answer(connection, child, learner.take_files() if learner else ())


def _learner() -> "Learner":
    from .learning import Learner

    return Learner()


def _load(program: Script | Module, guard: Guard) -> None:
    with guard:
        try:
            program.load(guard)
        except BaseException as error:
            guard.refuse(f"raises {type(error).__name__}")
    # Output that waits in a buffer shows as a system call only now.
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
        if stream:
            stream.flush()


def _receive(connection: int) -> tuple[int, int, list[str], tuple[int, ...]]:
    """Ends the server once the worker has gone."""
    # A socket that outlived this call would be among each command's objects.
    socket = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM, 0, connection)
    socket.setblocking(True)
    head, passed, _, _ = socket.recvmsg(REQUEST.size, _socket.CMSG_LEN(DESCRIPTORS.size))
    if not head:
        os._exit(0)
    wait_for, umask, size = REQUEST.unpack(head)
    words = os.fsdecode(socket.recv(size, _socket.MSG_WAITALL)).split("\0")[:-1] if size else []
    socket.detach()
    return wait_for, umask, words, DESCRIPTORS.unpack(passed[0][2]) if passed else ()


def _run(program: "Callable[[], object]", learner: "Learner | None", needs_teardown: bool) -> "NoReturn":
    known = set(sys.modules)
    status = command.run(program)
    imported = {name: module for name, module in list(sys.modules.items()) if name not in known}
    if learner:
        learner.report(list(imported))
    gc.disable()  # The command is over, and so nothing is gained by collecting its garbage.
    ending.end(status, needs_teardown, imported.values())
