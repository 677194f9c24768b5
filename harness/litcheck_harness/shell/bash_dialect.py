"""The rules of bash, for the lines that `bash_subset` admits."""

import io
import os
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from types import MappingProxyType

from litcheck_harness.builtin_programs.call import Call, Reply
from litcheck_harness.shell.bash_subset import is_assignment
from litcheck_harness.shell.invocation import Builtin, Invocation, Streams, split_wrappers
from litcheck_harness.shell.records import CommandRecord
from litcheck_harness.shell.syntax import Command
from litcheck_harness.system.descriptors import folder_as_file, path_for_children

_ONLY_TO_HOLD = getattr(os, "O_PATH", os.O_RDONLY)
_MODES = MappingProxyType({"<": "r", ">": "w", "&>": "w", ">>": "a"})


def _echo(call: Call) -> Reply:
    words, end = (call.argv[2:], "") if call.argv[1:2] == ("-n",) else (call.argv[1:], "\n")
    return Reply(0, os.fsencode(" ".join(words) + end))


_BUILTINS: Mapping[str, Builtin] = MappingProxyType(
    {"echo": _echo, "true": lambda _: Reply(0), ":": lambda _: Reply(0), "false": lambda _: Reply(1)}
)


class BashDialect:
    breaks_pipes = True

    def __init__(self, cwd: str, env: Mapping[str, str], bash: str) -> None:
        self._bash = bash
        self._env = {**env, "PWD": os.path.realpath(cwd), "SHLVL": "1"}
        self._folder = folder_as_file(cwd, _ONLY_TO_HOLD)

    def close(self) -> None:
        self._folder.close()

    def export(self, name: str, value: str) -> None:
        self._env[name] = value

    def read(self, command: Command, alone: bool, opened: ExitStack) -> Invocation | CommandRecord:
        words, env = command.words, dict(self._env)
        if words[0] == "cd":
            return self._change_folder(command)
        cwd = self._working_folder()
        streams = _redirect(command, cwd, opened)
        if words[0] in _BUILTINS:
            return Invocation(words, cwd, env, streams, builtin=_BUILTINS[words[0]])
        if words[0] == "env":
            start = next((place for place in range(1, len(words)) if not is_assignment(words[place])), 0)
            is_plain = start and "=" not in words[start] and not words[start].startswith("-")
            if is_plain and self.find(words[start], Invocation(words, cwd, env, streams)):
                env.update(word.partition("=")[::2] for word in words[1:start])
                words = words[start:]
        wrappers, argv = split_wrappers(words)
        return Invocation(tuple(argv), cwd, env, streams, wrappers=tuple(wrappers))

    def find(self, program: str, invocation: Invocation) -> str | None:
        for folder in [""] if "/" in program else invocation.env["PATH"].split(os.pathsep):
            path = os.path.join(invocation.cwd, folder, program)
            if os.path.isfile(path) and os.access(path, os.X_OK):
                return path
        return None

    def last_resort(self, argv: Sequence[str], why: str) -> tuple[str, ...]:
        # bash has its own message and status for each cause, and reads a file without `#!` as a script.
        return self._bash, "-c", 'exec -- "$@"', "bash", *argv

    def note_failure(self, invocations: Sequence[Invocation]) -> None:
        pass

    def _working_folder(self) -> str:
        """bash stays in a folder that is moved, removed or replaced, whatever has its name now."""
        with suppress(OSError):
            if os.path.samestat(os.stat(self._env["PWD"]), os.fstat(self._folder.fileno())):
                return self._env["PWD"]
        return path_for_children(self._folder.fileno())

    def _change_folder(self, command: Command) -> CommandRecord:
        folder = os.path.normpath(os.path.join(self._env["PWD"], command.words[1]))
        if not os.path.isdir(folder):
            folder = os.path.realpath(os.path.join(self._working_folder(), command.words[1]))
        if not (os.path.isdir(folder) and os.access(folder, os.X_OK)):
            return CommandRecord(command.words, command.words, 1, b"", os.fsencode(f"cd: cannot enter {folder}\n"))
        self._env.update(OLDPWD=self._env["PWD"], PWD=folder)
        self._folder.close()
        self._folder = folder_as_file(folder, _ONLY_TO_HOLD)
        return CommandRecord(command.words, command.words, 0)


def _redirect(command: Command, cwd: str, opened: ExitStack) -> Streams:
    streams = Streams()
    for redirect in command.redirects:
        if redirect.operator == (">&", 2):
            streams = streams._replace(stderr=streams.stdout, stderr_to_pipe=streams.stdout is None)
            continue
        path, mode = os.path.join(cwd, redirect.target), _MODES[redirect.operator[0]]
        try:
            file = opened.enter_context(_open(path, mode))
        except OSError as error:
            if streams.stderr:
                with suppress(OSError):
                    streams.stderr.write(os.fsencode(f"bash: {redirect.target}: {error.strerror}\n"))
            return streams._replace(error=f"{redirect.target}: {error.strerror}")
        streams = streams._replace(opened=(*streams.opened, (redirect.target, mode, path)))
        if mode == "r":
            streams = streams._replace(stdin=file)
        elif len(redirect.operator) == 1:
            streams = streams._replace(stdout=file)
        if redirect.operator[1:] == (2,) or redirect.operator == ("&>",):
            streams = streams._replace(stderr=file, stderr_to_pipe=False)
    return streams


def _open(path: str, mode: str) -> io.FileIO:
    if mode == "r" and os.path.isdir(path):
        return folder_as_file(path)  # bash opens a folder, and the command then fails to read from it.
    return io.FileIO(path, mode)
