"""Takes `env`, `not` and `!` off the front of a command."""

import os
import re
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from lit.ShellEnvironment import ShellEnvironment, updateEnv

from litcheck_harness.shell.records import ShellError
from litcheck_harness.shell.syntax import Command, Glob, expand
from litcheck_harness.tools.toolchain import Toolchain

_READ_FILE = re.compile(r"%\{readfile:([^}]*)\}")


class Negation(Enum):
    BANG = "!"
    NOT = "not"
    CRASH = "not --crash"


class Invocation(NamedTuple):
    argv: tuple[str, ...]
    """Empty for a bare `env`."""
    state: ShellEnvironment
    """The shell's own, or a copy that `env` has changed."""
    negations: tuple[Negation, ...]

    def negate(self, status: int) -> int:
        if Negation.CRASH not in self.negations and self.negations != (Negation.NOT,):
            # lit folds a run of negations without asking whether the command crashed.
            return int(bool(status) != bool(len(self.negations) % 2)) if self.negations else status
        for negation in reversed(self.negations):
            status = int(status >= 0 if negation is Negation.CRASH else status <= 0)
        return status


def read_invocation(command: Command, shell: ShellEnvironment, toolchain: Toolchain) -> Invocation:
    words = [_read_files(word, shell.cwd) for word in command.words]
    state, negations = shell, []
    while words:
        if words[0] == "env":
            state = _copy(state)
            words = updateEnv(state, words)
        elif words[0] == "!" or _is_our_not(words, toolchain):
            crash = words[0] != "!" and words[1:2] == ["--crash"]
            negations.append(Negation.BANG if words[0] == "!" else Negation.CRASH if crash else Negation.NOT)
            words = words[1 + crash :]
            if not words:
                raise ShellError(f"'{negations[-1].value}' requires a subcommand")
        else:
            break
    if Negation.CRASH in negations:
        # As LLVM's `not` does: a crash that is expected needs no report, and symbolising one is slow.
        state = _copy(state)
        state.env.update(LLVM_DISABLE_CRASH_REPORT="1", LLVM_DISABLE_SYMBOLIZATION="1")
    argv = tuple(expanded for word in words for expanded in expand(word, state.cwd))
    return Invocation(argv, state, tuple(negations))


def _is_our_not(words: Sequence[str], toolchain: Toolchain) -> bool:
    if words[0] == "not":
        return toolchain.filecheck != "suite" or words[1:2] != ["--crash"]
    if os.path.basename(words[0]) != "not":
        return False
    # The suite's `not` would start the suite's tool, where another was asked for.
    return toolchain.filecheck == "builtin" or any(map(toolchain.replacement, words[1:3]))


def _copy(state: ShellEnvironment) -> ShellEnvironment:
    return ShellEnvironment(state.cwd, state.env, state.umask, dict(state.ulimit))


def _read_files(word: str, cwd: str) -> str:
    def content(match: re.Match[str]) -> str:
        try:
            with open(os.path.join(cwd, match[1]), errors="surrogateescape") as file:
                return file.read()
        except OSError as error:
            raise ShellError(f"cannot read {error.filename} for %{{readfile}}: {error.strerror}") from None

    return word if isinstance(word, Glob) or "%{readfile:" not in word else _READ_FILE.sub(content, word)
