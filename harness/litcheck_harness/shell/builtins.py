"""Commands that need no process: lit's builtins, and litcheck's own utilities."""

import io
import os
from collections.abc import Callable
from importlib import import_module
from types import MappingProxyType

from lit import InprocBuiltins, ShCommands
from lit.ShellEnvironment import ShellEnvironment

from litcheck_harness.builtin_programs.call import Call, Reply
from litcheck_harness.shell.invocation import Invocation, Negation
from litcheck_harness.shell.records import CommandRecord, ShellError
from litcheck_harness.shell.streams import lit_command, lit_errors
from litcheck_harness.shell.syntax import Command
from litcheck_harness.tools.toolchain import Toolchain

Utility = Callable[[Call], Reply]

_SHELL_BUILTINS = MappingProxyType(
    {
        "cd": InprocBuiltins.executeBuiltinCd,
        "export": InprocBuiltins.executeBuiltinExport,
        "echo": InprocBuiltins.executeBuiltinEcho,
        "@echo": InprocBuiltins.executeBuiltinEcho,
        "mkdir": InprocBuiltins.executeBuiltinMkdir,
        "popd": InprocBuiltins.executeBuiltinPopd,
        "pushd": InprocBuiltins.executeBuiltinPushd,
        "rm": InprocBuiltins.executeBuiltinRm,
        "ulimit": InprocBuiltins.executeBuiltinUlimit,
        "umask": InprocBuiltins.executeBuiltinUmask,
        ":": InprocBuiltins.executeBuiltinColon,
    }
)


def is_shell_builtin(invocation: Invocation, alone: bool) -> bool:
    # In a pipeline, lit runs the system's echo, whose flags differ from the builtin's.
    name = invocation.argv[0] if invocation.argv else ""
    return name in _SHELL_BUILTINS and (alone or name != "echo")


def run_shell_builtin(command: Command, invocation: Invocation, shell: ShellEnvironment) -> CommandRecord:
    name = invocation.argv[0]
    if Negation.CRASH in invocation.negations:
        raise ShellError(f"'not --crash' cannot call '{name}'")
    if invocation.state is not shell:
        raise ShellError(f"'env' cannot call '{name}'")
    call = ShCommands.Command(invocation.argv, lit_command(command, shell.cwd).redirects)
    with lit_errors():
        result = _SHELL_BUILTINS[name](call, shell)
    output = (os.fsencode(result.stdout), os.fsencode(result.stderr))
    return CommandRecord(command.words, invocation.argv, invocation.negate(result.exitCode), *output)


def find_utility(invocation: Invocation, toolchain: Toolchain) -> Utility | None:
    if not invocation.argv:
        return _print_environment
    program = invocation.argv[0]
    if program in ("cat", "diff"):
        return _run_lit_utility
    if name := toolchain.builtin_utility(program):
        utility: Utility = import_module(f"litcheck_harness.builtin_programs.{name.lower().replace('-', '_')}").run
        return utility
    return None


def _print_environment(call: Call) -> Reply:
    return Reply(0, os.fsencode("".join(f"{name}={value}\n" for name, value in sorted(call.env.items()))))


def _run_lit_utility(call: Call) -> Reply:
    stdout, stderr = io.BytesIO(), io.BytesIO()
    run = import_module(f"lit.builtin_commands.{call.argv[0]}").run
    status = run(list(call.argv), io.BytesIO(call.read_stdin()), stdout, stderr, call.cwd)
    return Reply(status, stdout.getvalue(), stderr.getvalue())
