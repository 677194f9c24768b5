"""The rules of lit's own shell.

Wherever lit has a function for a step, that function is called, with the words as lit's parser gives them and in lit's
order. So its quirks, and the errors that leave a test unresolved, need no list here.
"""

import io
import os
import re
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from copy import copy
from types import MappingProxyType
from typing import Any

from litcheck_harness.builtin_programs.call import Call, Reply
from litcheck_harness.lit_adapter import shell_internals as lit
from litcheck_harness.lit_adapter.programs import LIMITER, LIT_FOLDER, command_for, run_cat_or_diff
from litcheck_harness.lit_adapter.shell_internals import ShellEnvironment
from litcheck_harness.shell.invocation import Invocation, Streams, split_wrappers
from litcheck_harness.shell.records import CommandRecord, ShellError
from litcheck_harness.shell.syntax import Command, Glob, as_token

_SHELL_BUILTINS = MappingProxyType(
    {
        "cd": lit.executeBuiltinCd,
        "export": lit.executeBuiltinExport,
        "echo": lit.executeBuiltinEcho,
        "@echo": lit.executeBuiltinEcho,
        "mkdir": lit.executeBuiltinMkdir,
        "popd": lit.executeBuiltinPopd,
        "pushd": lit.executeBuiltinPushd,
        "rm": lit.executeBuiltinRm,
        "ulimit": lit.executeBuiltinUlimit,
        "umask": lit.executeBuiltinUmask,
        ":": lit.executeBuiltinColon,
    }
)


class LitDialect:
    breaks_pipes = False

    def __init__(self, cwd: str, env: Mapping[str, str]) -> None:
        self._shell = ShellEnvironment(cwd, env)

    def turn_to_line(self, position: int) -> None:
        pass

    def export(self, name: str, value: str) -> None:
        self._shell.env[name] = value

    def state(self) -> object:
        return [copy(getattr(self._shell, name)) for name in ("cwd", "env", "umask", "ulimit", "dirStack")]

    def read(self, command: Command, alone: bool, opened: ExitStack) -> Invocation | CommandRecord:
        with _lit_errors(command):
            words = lit.read_files_into_words(None, list(map(as_token, command.words)), self._shell.cwd)
            state, negations, words = _take_prefixes(words, self._shell)
            if not words:
                # lit would print to the log whatever the redirections, and pass without the rest of the pipeline.
                streams = _redirect(command, state, opened)
                return Invocation(("env",), state.cwd, state.env, streams, builtin=_print_environment)
            words[0] = lit.expand_glob(words[0], state.cwd)[0]
            # In a pipeline, lit runs the system's echo, whose flags differ from the builtin's.
            if words[0] in _SHELL_BUILTINS and (alone or words[0] != "echo"):
                return self._run_builtin(command, words, state, negations, alone)
            streams = _redirect(command, state, opened)
            if lit.kAvoidDevNull:
                words = [_without_dev_null(word, opened) for word in words]
            return _invocation(words, state, negations, streams, alone)

    def find(self, program: str, invocation: Invocation) -> str | None:
        beside = os.path.join(invocation.cwd, program)
        if program.startswith(".") and os.path.isfile(beside):
            return beside
        found: str | None = lit.which(program, invocation.env.get("PATH", self._shell.env.get("PATH", "")))
        return found

    def last_resort(self, argv: Sequence[str], why: str) -> tuple[str, ...]:
        raise ShellError(why)

    def note_failure(self, invocations: Sequence[Invocation]) -> None:
        # lit sorts the pipeline's open files for its log, and cannot compare two files, or a glob with anything.
        opened = [(name, mode) for invocation in invocations for name, mode, _ in invocation.streams.opened]
        if len(set(opened)) < len(opened) or (len(opened) > 1 and any(isinstance(name, Glob) for name, _ in opened)):
            message = "lit has no result for a failing pipeline that opens one file twice, or a glob and another file"
            raise ShellError(message, unresolved=True)

    def _run_builtin(
        self, command: Command, words: list[Any], state: ShellEnvironment, negations: list[str], alone: bool
    ) -> CommandRecord:
        name = words[0]
        if state is not self._shell:
            raise ShellError(f"'env' cannot call '{name}'")
        if "--crash" in negations:
            raise ShellError(f"'not --crash' cannot call '{name}'")
        if not alone:
            raise ShellError(f"'{name}' cannot be part of a pipeline")
        if name == "echo":
            words = lit.expand_glob_expressions(words, state.cwd)  # lit forgets to, and gives up on a glob.
        result = _SHELL_BUILTINS[name](_lit_command(command, words), state)
        status = int(not result.exitCode) if len(negations) % 2 else result.exitCode
        output = (_encoded(result.stdout), _encoded(result.stderr))
        return CommandRecord(command.words, tuple(map(str, words)), status, *output)


def is_bare_env(words: Sequence[str]) -> bool:
    """Whether the words are an `env` with no command to start."""
    try:
        return not _take_prefixes(list(words), ShellEnvironment("", {}))[2]
    except ShellError:
        return False


def _take_prefixes(words: list[Any], state: ShellEnvironment) -> tuple[ShellEnvironment, list[str], list[Any]]:
    """The state is copied if `env` changes it."""
    negations: list[str] = []
    while words and words[0] in ("env", "not", "!"):
        if words[0] == "env":
            state = ShellEnvironment(state.cwd, state.env, state.umask)  # lit leaves the limits behind.
            words = lit.updateEnv(state, words)
            continue
        taken = 2 if words[:2] == ["not", "--crash"] else 1
        if len(words) == taken:
            raise ShellError(f"'{words[0]}' requires a subcommand")
        negations, words = negations + words[:taken], words[taken:]
    return state, negations, words


def _invocation(
    words: list[Any], state: ShellEnvironment, negations: list[str], streams: Streams, alone: bool
) -> Invocation:
    umask = None if state.umask == -1 else state.umask
    # Only now, so that a glob finds the files that the redirections have made.
    words = lit.expand_glob_expressions(words, state.cwd)
    wrappers, argv = split_wrappers(words)
    if "--crash" in negations:
        wrappers, negations = negations + wrappers, []
    builtin = None
    if words[0] in ("cat", "diff"):
        state.env["PYTHONPATH"] = LIT_FOLDER  # lit does this for their sake, and later commands inherit it.
        # Where its errors and its output meet, Python's buffers decide their order.
        mixes_streams = streams.stderr or streams.stderr_to_pipe
        # In `a > %t | diff %t b`, the verdict depends on how long `diff` takes to start.
        may_race = not alone and words[0] == "diff" and "-" not in words
        if wrappers or state.ulimit or mixes_streams or may_race:
            argv[:1] = command_for(words[0])
        else:
            builtin = run_cat_or_diff
    state.env.update({f"LIT_INTERNAL_ULIMIT_{name}": str(value) for name, value in state.ulimit.items()})
    limiter = command_for(LIMITER) if state.ulimit else ()
    return Invocation(
        tuple(argv), state.cwd, dict(state.env), streams, umask, tuple(negations), tuple(wrappers), limiter, builtin
    )


def _without_dev_null(word: Any, opened: ExitStack) -> Any:
    """Windows has no such file, so lit names an empty one instead."""
    if not isinstance(word, str) or lit.kDevNull not in word:
        return word
    descriptor, path = tempfile.mkstemp()
    os.close(descriptor)
    opened.callback(_remove_if_possible, path)
    return word.replace(lit.kDevNull, path)


def _remove_if_possible(path: str) -> None:
    with suppress(OSError):
        os.remove(path)


@contextmanager
def _lit_errors(command: Command) -> Iterator[None]:
    try:
        yield
    except lit.InternalShellError as error:
        raise ShellError(error.message) from None
    except ShellError:
        raise
    except OSError as error:
        raise ShellError(f"{error.filename}: {error.strerror}", unresolved=True) from None
    except Exception as error:
        cause = "it takes no glob there" if "Glob" in str(error) else str(error)
        raise ShellError(f"lit's shell cannot run '{command.words[0]}' so: {cause}", unresolved=True) from None


def _lit_command(command: Command, words: Sequence[Any]) -> lit.Command:
    return lit.Command(words, [(redirect.operator, as_token(redirect.target)) for redirect in command.redirects])


def _redirect(command: Command, state: ShellEnvironment, opened: ExitStack) -> Streams:
    if not command.redirects:
        return Streams()
    files: list[tuple[Any, str, io.TextIOWrapper, str | None]] = []
    try:
        chosen = lit.processRedirects(_lit_command(command, ()), subprocess.PIPE, state, files)
    finally:
        for _, _, file, _ in files:
            opened.enter_context(file)
    stdin, stdout, stderr = (None if isinstance(stream, int) else stream.buffer.raw for stream in chosen)
    names = []
    for name, mode, _, path in files:
        # On Windows lit has no path for `/dev/null`, and puts `\\?\` before any other.
        plain = re.sub(r"\A\\\\\?\\(?=.:)", "", path or os.devnull)
        names.append((name if isinstance(name, str) else Glob(name.pattern), mode, plain))
    return Streams(stdin, stdout, stderr, chosen[2] == subprocess.STDOUT, tuple(names))


def _print_environment(call: Call) -> Reply:
    return Reply(0, _encoded("".join(f"{name}={value}\n" for name, value in sorted(call.env.items()))))


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")
