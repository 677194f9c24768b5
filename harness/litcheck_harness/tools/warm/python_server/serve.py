"""Does the script's imports, then forks for each command. `connection.py` describes the protocol."""

import ast
import gc
import mmap
import os
import socket
import struct
import sys
from collections.abc import Iterable
from types import CodeType

from . import command, ending
from .circumstances import Circumstances
from .learning import Learner

_REQUEST = struct.Struct("iiI")
_ANSWER = struct.Struct("iI")
_REPORT_BYTES = 1 << 18


def main(descriptor: int, script: str) -> None:
    connection = socket.socket(fileno=descriptor)
    with open(script, "rb") as file:
        source = ast.parse(file.read(), script)
    code = compile(source, script, "exec", dont_inherit=True)
    sys.argv = [script]
    if linecache := sys.modules.get("linecache"):
        linecache.clearcache()  # From Python 3.13 it holds the text of `-c`, and would show it for any "<string>".
    with Circumstances() as circumstances:
        exec(_leading_imports(source, script), {"__name__": "__main__"})
    if circumstances.objection:
        _answer(connection, -1, [f"it {circumstances.objection} while it is imported"])
        os._exit(0)
    learner = Learner()
    needs_teardown = ending.freeze()
    _answer(connection, 0, [script, *learner.take_files()])

    reports: dict[int, tuple[str, mmap.mmap]] = {}
    while True:
        head, descriptors, _, _ = socket.recv_fds(connection, _REQUEST.size, 4)
        if not head:
            os._exit(0)
        wait_for, umask, size = _REQUEST.unpack(head)
        if wait_for:
            _answer(connection, os.waitpid(wait_for, 0)[1], [])
            test, report = reports.pop(wait_for)
            with report:
                learner.note(os.fsdecode(report[: report.find(b"\0")]).split(), test)
            continue
        variable, _, *arguments = os.fsdecode(connection.recv(size, socket.MSG_WAITALL)).split("\0")[:-1]
        # Learning may hand the work to another process, which could not wait for this one's children.
        if not reports and learner.learn():
            needs_teardown |= ending.freeze()
        report = mmap.mmap(-1, _REPORT_BYTES)  # Shared with the child, and yet not among its descriptors.
        child = os.fork()
        if child == 0:
            connection.close()
            command.enter(descriptors, umask, variable, [script, *arguments])
            _run(code, report, needs_teardown)
        reports[child] = variable, report
        for passed in descriptors:
            os.close(passed)
        _answer(connection, child, learner.take_files())


def _run(code: CodeType, report: mmap.mmap, needs_teardown: bool) -> None:
    known = len(sys.modules)
    status = command.run(code)
    report.write(os.fsencode(" ".join(list(sys.modules)[known:]))[: _REPORT_BYTES - 1])
    gc.disable()  # The command is over, and so nothing is gained by collecting its garbage.
    ending.end(status, needs_teardown, list(sys.modules.values())[known:])


def _leading_imports(source: ast.Module, script: str) -> CodeType:
    """Every command runs these before anything else, so doing them early changes nothing."""
    imports: list[ast.stmt] = []
    for statement in source.body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            imports.append(statement)
        elif not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)):
            break
    return compile(ast.Module(imports, []), script, "exec", dont_inherit=True)


def _answer(connection: socket.socket, number: int, words: Iterable[str]) -> None:
    payload = os.fsencode("".join(f"{word}\0" for word in words))
    connection.sendall(_ANSWER.pack(number, len(payload)) + payload)
