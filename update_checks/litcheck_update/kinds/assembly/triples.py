"""Which target a RUN line prints assembly for, and so in which syntax."""

import re
from collections.abc import Sequence

from litcheck_harness.shell.checkers import option_values
from litcheck_harness.targets.compilations import reads_ir, triples_in
from litcheck_harness.targets.target import TRIPLE_FLAGS
from litcheck_update.generators.preset import Quirks
from litcheck_update.generators.style import StyleChange
from litcheck_update.generators.task import Run, Task
from litcheck_update.kinds.assembly.symbols import Symbol
from litcheck_update.kinds.assembly.syntax import SPIRV, X86, Syntax, syntax_for
from litcheck_update.testfile.flags import Flag
from litcheck_update.testfile.source import TestSource

DEFAULT_MARCH = Flag("--default-march", "default_march", "the target of RUN lines that name none")

_MORE_TARGETS = StyleChange("more triples are known, and more shapes of label")
_ARCHITECTURES = ("amdgcn", "r600", "mips", "nvptx64", "sparc", "hexagon", "ve")
"""The values of -march that LLVM's script knows. It takes any other for x86."""
_SIGN_OF_X86 = re.compile(r"%[re](?:ax|sp|di)\b|\bret[lq]\b")


def compiler_of(run: Run) -> Sequence[str]:
    """The command that made the assembly, which a filter such as `sed` may follow."""
    for words in reversed(run.pipeline):
        if reads_ir(words) or any(option_values(words, *TRIPLE_FLAGS, "march", "target")):
            return words
    return run.tool


def dumps_selection(run: Run) -> bool:
    return next(option_values(compiler_of(run), "debug-only"), None) == "isel"


def triple_of(run: Run, source: TestSource, quirks: Quirks) -> str | None:
    """From the compiler's flag, the test's IR, -march, or a command that feeds the compiler, in that order."""
    compiler = compiler_of(run)
    in_test = triples_in(line for line in source.lines if "triple" in line)
    for triple in (*option_values(compiler, *TRIPLE_FLAGS, "target"), *in_test):
        if triple:
            return triple
    march: str | None = next(option_values(compiler, "march"), source.options[DEFAULT_MARCH])
    if not march:
        return next(option_values(run.commands, *TRIPLE_FLAGS), None)
    for architecture in _ARCHITECTURES:
        if march.startswith(architecture):
            return architecture
    return "x86" if quirks.splits_by_patterns else march


def syntax_of(run: Run, triple: str | None, symbols: Sequence[Symbol], task: Task) -> Syntax | None:
    syntax, newer = syntax_for(triple or ""), syntax_for(triple or "", newer=True)
    if newer and newer is not syntax and _takes_newer_rules(run, syntax, newer, symbols, task):
        return newer
    if syntax is None and _SIGN_OF_X86.search(run.output):
        return X86
    return syntax


def _takes_newer_rules(run: Run, older: Syntax | None, newer: Syntax, symbols: Sequence[Symbol], task: Task) -> bool:
    """They only find more. A function that was found by its symbol, and is labelled so, stays as it is."""
    missed = {symbol.name: symbol.label for symbol in symbols}
    if older and older is not SPIRV:
        for body in older.bodies(run.output):
            missed.pop(body.name, None)
    if not missed:
        return False
    if newer is not SPIRV:
        labels = {line.partition("-LABEL: ")[2] for line in task.source.lines}
        for body in newer.bodies(run.output, missed):
            label = missed.get(body.name)
            if label in labels and label != f"{body.name}:":
                return False
    return task.follows(_MORE_TARGETS)
