"""The compilers that can print a function after each pass, and the flags that make them."""

import re
from collections.abc import Collection, Sequence
from enum import Enum

from litcheck_harness.system.current import host

_FIRST_TO_PRINT_LOOPS_WHOLE = 20


class Compiler(Enum):
    OPT = r"opt(-\d+)?"
    LLC = r"llc(-\d+)?"
    CLANG = r"clang(\+\+)?(-\d+)?"
    MLIR_OPT = r"\w[-\w]*-opt(-\d+)?"


def compiler_of(words: Sequence[str]) -> Compiler | None:
    name = host.program_name(words[program_position(words)])
    for compiler in Compiler:
        if re.fullmatch(compiler.value, name):
            return compiler
    return None


def program_position(words: Sequence[str]) -> int:
    """Where the program is in a command, after any `not`, `env` and their arguments."""
    for position, word in enumerate(words):
        is_wrapper = host.program_name(word) in ("not", "!", "env")
        if not is_wrapper and not word.startswith("-") and not re.match(r"\w+=", word):
            return position
    return 0


def is_code_emitter(compiler: Compiler, words: Sequence[str]) -> bool:
    """Whether the command gives assembly or an object, and not the IR or MIR that the dumps show."""
    if compiler not in (Compiler.LLC, Compiler.CLANG):
        return False
    return not any(word.lstrip("-").startswith(("emit-llvm", "stop-", "run-pass", "passes")) for word in words)


def major_version(version_text: bytes) -> int | None:
    found = re.search(rb"(?:LLVM|clang) version (\d+)", version_text)
    return int(found[1]) if found else None


def dump_flags(compiler: Compiler, functions: Collection[str], version: int | None, every_pass: bool) -> list[str]:
    """-print-changed is cheap, but blind to the passes over IR in code generation. `every_pass` sees those too."""
    if compiler is Compiler.MLIR_OPT:
        return ["--mlir-print-ir-before-all", "--mlir-print-ir-after-all", "--mlir-disable-threading"]
    flags = ["-print-before-all", "-print-after-all"] if every_pass else ["-print-changed", "-print-isel-input"]
    if not any("," in name for name in functions):
        flags.append(f"-filter-print-funcs={','.join(sorted(functions))}")
    if version and version >= _FIRST_TO_PRINT_LOOPS_WHOLE:
        flags.append("-print-loop-func-scope")
    return _as_llvm_options(compiler, flags)


def print_after_flags(compiler: Compiler, name: str, function: str) -> list[str]:
    if compiler is Compiler.MLIR_OPT:
        return [f"--mlir-print-ir-after={name}"]
    # The new pass manager's dumps name a pass by its class, which -print-after does not take.
    selection = f"-print-after={name}" if name[0].islower() else "-print-changed=quiet"
    return _as_llvm_options(compiler, [selection, f"-filter-print-funcs={function}"])


def _as_llvm_options(compiler: Compiler, options: Sequence[str]) -> list[str]:
    if compiler is not Compiler.CLANG:
        return list(options)
    flags = []
    for option in options:
        flags += ["-mllvm", option]
    return flags
