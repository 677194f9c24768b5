"""The rules of bash, for the lines that `bash_subset` admits."""

import io
import os
import shlex
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from types import MappingProxyType

from litcheck_harness.builtin_programs.call import Call, Reply
from litcheck_harness.shell.bash_subset import is_assignment
from litcheck_harness.shell.invocation import Builtin, Invocation, Streams, split_wrappers
from litcheck_harness.shell.records import CommandRecord
from litcheck_harness.shell.syntax import Command
from litcheck_harness.system.current import host
from litcheck_harness.system.linux.open_files import folder_as_file, path_for_children

_ONLY_TO_HOLD = getattr(os, "O_PATH", os.O_RDONLY)
_MODES = MappingProxyType({"<": "r", ">": "w", "&>": "w", ">>": "a"})
_FLAGS = MappingProxyType(
    {"r": os.O_RDONLY, "w": os.O_WRONLY | os.O_CREAT | os.O_TRUNC, "a": os.O_WRONLY | os.O_CREAT | os.O_APPEND}
)
_SYSTEM_ENV = ("/usr/bin/env", "/bin/env")


def _echo(call: Call) -> Reply:
    words, end = (call.argv[2:], "") if call.argv[1:2] == ("-n",) else (call.argv[1:], "\n")
    return Reply(0, os.fsencode(" ".join(words) + end))


_BUILTINS: Mapping[str, Builtin] = MappingProxyType(
    {"echo": _echo, "true": lambda _: Reply(0), ":": lambda _: Reply(0), "false": lambda _: Reply(1)}
)


class BashDialect:
    breaks_pipes = True

    def __init__(self, cwd: str, env: Mapping[str, str], bash: str, names: Sequence[str], script: str) -> None:
        """`names` are the variables that bash exports, in its order. `script` is the file that lit would give it."""
        self._script = script
        self._position = 0
        self._bash = bash
        self._names = names
        self._remembered: dict[str, str] = {}
        self._env = {**env, "PWD": os.path.realpath(cwd), "SHLVL": "1"}
        self._folder = folder_as_file(cwd, _ONLY_TO_HOLD)

    def close(self) -> None:
        self._folder.close()

    def turn_to_line(self, position: int) -> None:
        self._position = position

    def export(self, name: str, value: str) -> None:
        self._env[name] = value

    def state(self) -> object:
        return dict(self._env), dict(self._remembered)

    def read(self, command: Command, alone: bool, opened: ExitStack) -> Invocation | CommandRecord:
        words = command.words
        if words[0] == "cd":
            return self._change_folder(command)
        cwd = self._working_folder()
        env = {name: self._env[name] for name in self._names if name in self._env} | self._env
        streams = _redirect(command, cwd, opened)
        if streams is None:
            return Invocation(self._in_bash(_as_text(command)), cwd, env, Streams())
        if words[0] in _BUILTINS:
            return Invocation(words, cwd, env, streams, builtin=_BUILTINS[words[0]])
        found = self._remembered.get(words[0]) or _search(words[0], cwd, env)
        env["_"] = found or words[0]
        if found and alone and os.path.isabs(found):
            self._remembered[words[0]] = found  # In a pipeline it is a subshell that looks, and forgets.
        if words[0] == "env" and found in _SYSTEM_ENV:
            start = next((place for place in range(1, len(words)) if not is_assignment(words[place])), 0)
            if start and "=" not in words[start] and not words[start].startswith("-"):
                program = _search(words[start], cwd, env)
                if program and self._remembered.get(words[start], program) == program:
                    env.update(word.partition("=")[::2] for word in words[1:start])
                    words = words[start:]
        wrappers, argv = split_wrappers(words)
        return Invocation(tuple(argv), cwd, env, streams, wrappers=tuple(wrappers))

    def find(self, program: str, invocation: Invocation) -> str | None:
        if remembered := self._remembered.get(program):
            return remembered if os.path.exists(remembered) else None
        found = _search(program, invocation.cwd, invocation.env)
        return found and os.path.join(invocation.cwd, found)

    def last_resort(self, argv: Sequence[str], why: str) -> tuple[str, ...]:
        # bash has its own message and status for each cause, and reads a file without `#!` as a script.
        return self._in_bash(shlex.join(argv))

    def note_failure(self, invocations: Sequence[Invocation]) -> None:
        pass

    def _in_bash(self, text: str) -> tuple[str, ...]:
        """This bash is the test's own: it is no further level, and its messages name the line of lit's script."""
        setup = ["SHLVL=1", *(shlex.join(["hash", "-p", path, name]) for name, path in self._remembered.items())]
        blank_lines = "\n" * self._position
        # Without the `exit`, bash would replace itself with the command, which then has another environment.
        return self._bash, "-c", f"{blank_lines}{'; '.join(setup)}; {text}; exit", self._script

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


def _search(program: str, cwd: str, env: Mapping[str, str]) -> str | None:
    """The path as bash spells it, which may be relative."""
    if "/" in program:
        candidates = [program]
    else:
        candidates = [os.path.join(folder or ".", program) for folder in env["PATH"].split(os.pathsep)]
    for candidate in candidates:
        path = os.path.join(cwd, candidate)
        if os.path.isfile(path) and os.access(path, os.X_OK):
            return candidate
    return None


def _redirect(command: Command, cwd: str, opened: ExitStack) -> Streams | None:
    """None unless each file is an ordinary one that opens. A FIFO or a device must be opened by the command itself."""
    files = [redirect.target for redirect in command.redirects if redirect.operator != (">&", 2)]
    if not all(host.is_plain_path(os.path.join(cwd, name)) for name in files):
        return None
    streams = Streams()
    for redirect in command.redirects:
        if redirect.operator == (">&", 2):
            streams = streams._replace(stderr=streams.stdout, stderr_to_pipe=streams.stdout is None)
            continue
        path, mode = os.path.join(cwd, redirect.target), _MODES[redirect.operator[0]]
        if os.path.isdir(path):
            return None
        try:
            # Python's own mode "a" would also seek to the end, which a tool can see.
            file = opened.enter_context(io.FileIO(os.open(path, _FLAGS[mode], 0o666), "r" if mode == "r" else "w"))
        except OSError:
            return None
        streams = streams._replace(opened=(*streams.opened, (redirect.target, mode, path)))
        if mode == "r":
            streams = streams._replace(stdin=file)
        elif len(redirect.operator) == 1:
            streams = streams._replace(stdout=file)
        if redirect.operator[1:] == (2,) or redirect.operator == ("&>",):
            streams = streams._replace(stderr=file, stderr_to_pipe=False)
    return streams


def _as_text(command: Command) -> str:
    """No word of the subset is expanded, so quoting each gives bash the command as it was written."""
    text = shlex.join(command.words)
    for redirect in command.redirects:
        descriptor = "".join(map(str, redirect.operator[1:]))
        text += f" {descriptor}{redirect.operator[0]}{shlex.quote(redirect.target)}"
    return text
