"""The `litcheck` script: picks a command and hands it the rest of the arguments.

Stock lit starts `litcheck filecheck` for every RUN line, so nothing is imported before the command is known.
"""

import gc
import os
import sys

from litcheck.version import VERSION

COMMANDS = {
    "init": "start a suite, or find the one that exists",
    "run": "run tests, as lit does",
    "update": "regenerate the CHECK lines of tests",
    "mend": "make the smallest edit that lets failing hand-written tests pass",
    "review": "tell what a change of the compiler did to the tests, by cause",
    "reduce": "write a small test that shows the same crash or change",
    "snapshot": "keep the tools of the present build, for --against",
    "lint": "find directives that check nothing",
    "audit": "find output that the checks would let change unnoticed",
    "filecheck": "match input against a check file, as FileCheck does",
    "opt": "the embedded LLVM optimiser",
    "llc": "the embedded LLVM code generator",
    "llvm-as": "the embedded LLVM assembler",
    "llvm-dis": "the embedded LLVM disassembler",
    "shims": "write FileCheck, lit, the update scripts and more as executables",
    "shim": "act as one of those executables",
}
INTERRUPTED, BROKEN_PIPE = 130, 141


def usage() -> str:
    commands = "".join(f"  {name:<11}{purpose}\n" for name, purpose in COMMANDS.items())
    return (
        "usage: litcheck [--help] [--version] COMMAND [ARGUMENTS]\n\n"
        f"commands:\n{commands}\n"
        "`litcheck COMMAND --help` describes a command.\n"
    )


def _with_files_as_paths(arguments: list[str]) -> list[str]:
    """A commit hook gets the names of files last, with no `--` before them. `-v` and `@types/a.ts` are such names."""
    arguments = list(arguments)
    for index in reversed(range(len(arguments))):
        word = arguments[index]
        if not os.path.lexists(word):
            break
        if word.startswith(("-", "@")):
            arguments[index] = os.path.join(os.curdir, word)
    return arguments


def main() -> int:
    name, *arguments = sys.argv[1:] or [""]
    if name in ("-h", "--help"):
        sys.stdout.write(usage())
        return 0
    if name == "--version":
        print(f"litcheck {VERSION}")
        return 0
    if name not in COMMANDS:
        problem = f"unknown command {name!r}" if name else "no command given"
        sys.stderr.write(f"{usage()}\nlitcheck: error: {problem}\n")
        return 2
    if "--only-tests" in arguments:
        arguments = _with_files_as_paths(arguments)
    try:
        # Imports make no garbage. Looking for it among their objects, now and at exit, is a fifth of a short run.
        gc.disable()
        command = __import__(f"litcheck.commands.{name.replace('-', '_')}", fromlist=["main"])
        gc.freeze()
        gc.enable()
        status: int = command.main(arguments)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        from litcheck_harness.system.descriptors import point_at_nothing

        # Python flushes once more at exit, and would report a closed pipe or a full disk there.
        point_at_nothing(sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return BROKEN_PIPE
        print(f"litcheck: error: {error}", file=sys.stderr)
        return 2
    return status
