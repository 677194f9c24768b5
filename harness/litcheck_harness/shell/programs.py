"""Which program a command means, and how to start it."""

import os
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from typing import NamedTuple

from litcheck_harness.filecheck.flags import split_words
from litcheck_harness.lit_adapter import shell_internals as lit
from litcheck_harness.llvm.identity import EMBEDDED
from litcheck_harness.shell.builtin_process import run_builtin
from litcheck_harness.shell.checkers import input_file
from litcheck_harness.shell.invocation import Builtin, Dialect, Invocation
from litcheck_harness.shell.records import ShellError
from litcheck_harness.system.current import host
from litcheck_harness.system.launch import Launch, Process, ProcessLost
from litcheck_harness.tools.origin import Origin
from litcheck_harness.tools.stand_ins import StandIns
from litcheck_harness.tools.toolbox import Toolbox
from litcheck_harness.tools.toolchain import Toolchain
from litcheck_harness.tools.warm.policy import WarmPolicy


class ShellTools(NamedTuple):
    toolbox: Toolbox
    toolchain: Toolchain
    warm: WarmPolicy
    stand_ins: StandIns
    log_limit: int | None = None


class Program(NamedTuple):
    argv: tuple[str, ...]
    executable: str = ""
    """A path, EMBEDDED, or nothing for a built-in."""
    builtin: Builtin | None = None
    installed: str = ""
    """LLVM's own program, where the built-in stands in for one."""


def choose_program(
    invocation: Invocation, dialect: Dialect, tools: ShellTools, follows_another: bool = False
) -> Program:
    if invocation.builtin:
        return Program(invocation.argv, builtin=invocation.builtin)
    if invocation.wrappers or invocation.limiter or host.program_name(invocation.argv[0]) == "not":
        return _wrapped(invocation, dialect, tools.stand_ins)
    argv = invocation.argv
    replacement = tools.toolchain.replacement(argv[0])
    if replacement == EMBEDDED:
        return Program(argv, EMBEDDED)
    if argv[0] == "filecheck":
        # Where file names have no case, PyPI's program must not turn out to be litcheck's FileCheck.
        invocation = invocation._replace(env=tools.stand_ins.removed_from(invocation.env))
    found = dialect.find(replacement or argv[0], invocation)
    if tools.toolchain.stands_in_for(argv[0], found):
        installed = _installed(found, tools.toolchain)
        if installed and _needs_the_real_one(invocation, follows_another):
            return Program(argv, installed)
        module = host.program_name(argv[0]).lower().replace("-", "_")
        builtin = import_module(f"litcheck_harness.builtin_programs.{module}").run
        return Program(argv, builtin=builtin, installed=installed)
    return Program(argv, found) if found else _not_found(argv, replacement or argv[0], dialect)


def needs_a_process(invocation: Invocation) -> bool:
    """Whether a built-in would open something else inside the worker: `/dev/stdin`, a FIFO, what `@FILE` lists."""
    return any(
        name.startswith("@") or not host.is_plain_path(os.path.join(invocation.cwd, name))
        for name in _possible_paths(invocation)
    )


def start(program: Program, launch: Launch, dialect: Dialect, tools: ShellTools) -> Process:
    try:
        if program.builtin:
            return host.call(
                launch, partial(run_builtin, program.builtin, program.installed, launch, tools.stand_ins.refusals)
            )
        if program.executable == EMBEDDED:
            return tools.toolbox.start_embedded(host.program_name(program.argv[0]), launch)
        if lit.kIsWindows:
            launch = launch._replace(command_line=lit.quote_windows_command(launch.argv))
        return tools.toolbox.start(launch, tools.warm)
    except OSError as error:
        argv = dialect.last_resort(program.argv, f"could not start {program.argv[0]}: {error}")
        return host.spawn(launch._replace(executable=argv[0], argv=argv))
    except (ValueError, ProcessLost) as error:
        raise ShellError(f"could not start {program.argv[0]}: {error}", unresolved=True) from None


def _wrapped(invocation: Invocation, dialect: Dialect, stand_ins: StandIns) -> Program:
    """The command is started by another program, so litcheck's own tools take part only as files."""
    programs = map(stand_ins.instead_of, (*invocation.wrappers, invocation.argv[0]))
    argv = (*programs, *map(stand_ins.instead_of_path, invocation.argv[1:]))
    found = dialect.find(argv[0], invocation)
    if not found:
        return _not_found(argv, argv[0], dialect)
    return Program((*invocation.limiter, *argv), invocation.limiter[0] if invocation.limiter else found)


def _not_found(argv: tuple[str, ...], name: str, dialect: Dialect) -> Program:
    instead = dialect.last_resort((name, *argv[1:]), f"{name!r}: command not found")
    return Program(instead, instead[0])


def _installed(found: str | None, toolchain: Toolchain) -> str:
    return found if found and toolchain.filecheck != "builtin" and toolchain.origin(found) is Origin.LLVM else ""


def _needs_the_real_one(invocation: Invocation, follows_another: bool) -> bool:
    """For `--help`, `--version`, a command line that litcheck's FileCheck does not take, and a race."""
    if follows_another and input_file(invocation.argv):
        return True  # With `|` for `&&`, the verdict depends on how long FileCheck takes to start.
    from litcheck_harness.filecheck import Arguments, parse_arguments

    arguments = parse_arguments(invocation.argv, invocation.env)
    return not isinstance(arguments, Arguments) or arguments.request is not None


def _possible_paths(invocation: Invocation) -> Iterator[str]:
    for word in (*invocation.argv[1:], *split_words(invocation.env.get("FILECHECK_OPTS", ""))):
        if name := word.partition("=")[2] if word.startswith("-") else word:
            yield name
