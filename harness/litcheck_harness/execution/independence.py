"""Which RUN lines may run in any order: those that keep no state, and name no file but the test.

Some flags write a file whose name the tool chooses. No admitted line can read it.
Whatever is not admitted here runs in order.
"""

import os
import re
from collections.abc import Callable, Sequence
from itertools import dropwhile

from litcheck_harness.filecheck.arguments import stated_arguments
from litcheck_harness.shell.syntax import Command, Glob, Redirect
from litcheck_harness.suite.script import RunLine, Script

_READERS = ("FileCheck", "count")
_PRINTERS = ("opt", "llvm-mc", "llvm-mca", "mlir-opt")
_CONVERTERS = ("llc", "llvm-as", "llvm-dis")
"""Given a file and no `-o`, these write beside it."""

_NAMES_NO_FILE = frozenset(
    """aa-pipeline aarch64-neon-syntax amdgpu-atomic-optimizer-strategy amdgpu-lower-module-lds-strategy arch
    code-model cost-kind data-layout debug-only denormal-fp-math denormal-fp-math-f32 exception-model filetype float-abi
    fp-contract frame-pointer intrinsic-cost-strategy march mattr mcpu misched mtriple pass-pipeline pass-remarks
    pass-remarks-analysis pass-remarks-missed passes prefer-predicate-over-epilogue regalloc relocation-model run-pass
    scalable-vectorization sgpr-regalloc start-after start-before stop-after stop-before target-abi triple vgpr-regalloc
    x86-asm-syntax
    """.split()  # noqa: SIM905
)
_FLAG = re.compile(r"--?(?P<name>[\w-]+)(?:=(?P<value>.*))?", re.ASCII)
_SWITCH = re.compile(r"-?\d+|true|false")
# Two lines would race for such a file, and leave other contents than they do in order.
_MAY_WRITE = re.compile(r"dot|view|gcov|(?<!call)graph|dump|save|trace|plugin|output(?!-asm)|(?<!input-)file(?!type)")


def is_independent(line: RunLine, script: Script, is_genuine: Callable[[str], bool]) -> bool:
    """`is_genuine` tells a tool from a script of the same name."""
    if script.temp_path in line.text or "%{readfile:" in line.text:
        return False
    return all(_writes_nothing(command, script.source, is_genuine) for command in line.commands)


def _writes_nothing(command: Command, source: str, is_genuine: Callable[[str], bool]) -> bool:
    if any(isinstance(word, Glob) for word in command.words):
        return False
    if not all(_is_harmless(redirect, source) for redirect in command.redirects):
        return False
    program, *arguments = list(dropwhile("not".__eq__, command.words)) or [""]
    name = os.path.basename(program)
    if name not in (*_READERS, *_PRINTERS, *_CONVERTERS) or not is_genuine(program):
        return False
    if command.words[0] == "not" and not is_genuine("not"):
        return False
    if name == "FileCheck":
        stated = stated_arguments([program, *arguments])
        is_all_stated = not any(word.startswith("@") for word in arguments)
        return is_all_stated and stated.check_file == source and stated.input_file in ("-", source)
    return name in _READERS or _only_prints(name, arguments, source)


def _is_harmless(redirect: Redirect, source: str) -> bool:
    if redirect.operator == ("<",):
        return redirect.target in (source, os.devnull)
    return redirect.target == ("1" if redirect.operator == (">&", 2) else os.devnull)


def _only_prints(name: str, arguments: Sequence[str], source: str) -> bool:
    words = iter(arguments)
    names_source = names_output = False
    for word in words:
        if word in (source, "-"):
            names_source |= word == source
            continue
        if not (flag := _FLAG.fullmatch(word)):
            return False
        option, value = flag["name"], flag["value"]
        if value is None and (option == "o" or option in _NAMES_NO_FILE):
            value = next(words, "")
        if option == "o":
            names_output = True
            if value not in ("-", os.devnull):
                return False
        elif option in _NAMES_NO_FILE:
            if "pass" in option and _MAY_WRITE.search(value):
                return False
        elif option != "disable-output" and (_MAY_WRITE.search(option) or not _SWITCH.fullmatch(value or "0")):
            return False
    return name not in _CONVERTERS or names_output or not names_source
