"""`--target`: the lines that are for a target, and those that they need."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from litcheck_harness.suite.script import Script
from litcheck_harness.targets.compilations import Module, reads_ir
from litcheck_harness.targets.data_flow import last_to_name_alike
from litcheck_harness.targets.declared import Compilation, Declared, declaration
from litcheck_harness.targets.lines import LineTargets, assign_targets
from litcheck_harness.targets.processors import canonical, canonical_architecture, processor_in
from litcheck_harness.targets.target import CPU_FLAGS, Target, options


class Offer(NamedTuple):
    """What a test has for `--target` to select."""

    found: frozenset[str] = frozenset()
    """Those of the wanted names that select a line."""
    targets: frozenset[str] = frozenset()
    prefixes: frozenset[str] = frozenset()


def offer(script: Script, declared: Declared, wanted: Collection[str]) -> Offer:
    lines = assign_targets(script, declared)
    found = frozenset(name for name in [*wanted, *declared] if any(lines_for(name, script, lines, declared)))
    processors = frozenset(processor for line in lines for processor in line.processors.values())
    prefixes = frozenset(prefix for line in script.lines for prefix in line.prefixes) - {"CHECK"}
    return Offer(found.intersection(wanted), processors | found.intersection(declared), prefixes)


def select_lines(
    script: Script, lines: Sequence[LineTargets], declared: Declared, wanted: Collection[str]
) -> dict[int, bool]:
    """The positions to run, each with whether it is a wanted line (True) or only prepares one (False)."""
    chosen = {
        position: True
        for name in wanted
        for position, is_for_it in enumerate(lines_for(name, script, lines, declared))
        if is_for_it
    }
    last = max(chosen, default=-1)
    for position in reversed(range(len(lines) if chosen else 0)):
        # What a line reads and writes beyond the files that it names is unknown, so one that is nobody's is run.
        if not lines[position].names and not script.lines[position].prefixes:
            chosen.setdefault(position, False)
            makers = [at for at in range(position) if lines[at].commands and position > last]
            if (maker := last_to_name_alike(script, position, makers)) is not None:
                chosen.setdefault(maker, False)
        if position in chosen:
            for source in lines[position].sources:
                chosen.setdefault(source, False)
    return dict(sorted(chosen.items()))


def lines_for(
    name: str, script: Script, lines: Sequence[LineTargets], declared: Declared, *, by_flags: bool = False
) -> Iterator[bool]:
    """For each line, whether the name selects it. A name of several words selects where all of them hold.

    With `by_flags`, a processor that only some of the line's functions are compiled for does not count.
    """
    module = Module(script.original or script.source)
    words = [name] if name in declared else name.split()
    for line, written in zip(lines, script.lines, strict=True):
        open_words = [word for word in words if word not in written.prefixes]
        variants = (variant for command in line.commands for variant in _with_every_cpu(command, module))
        commands = line.commands if by_flags else tuple(variants)
        yield bool(words) and (not open_words or any(is_for(open_words, command, declared) for command in commands))


def is_for(words: Sequence[str], command: Compilation, declared: Declared) -> bool:
    """Each word is a name of litcheck.yaml, a trait of the command's target, or else one of its flags."""
    traits = command.target.traits
    flags: list[str] = []
    for word in words:
        if word in declared:
            if not declaration(declared[word]).fits(command):
                return False
        elif not traits.intersection(_spellings(word)) or (flags and "=" not in flags[-1]):
            flags.append(word)
    return not flags or (flags[0].startswith("-") and declaration(flags).fits(command))


def _spellings(word: str) -> list[str]:
    word = word.lower()
    if processor := processor_in(word):
        return [word if "-" in word else processor]
    return [word, canonical(word), canonical_architecture(word), f"+{word}"]


def _with_every_cpu(command: Compilation, module: Module) -> Iterator[Compilation]:
    """A function's attribute wins over -mcpu, and clang compiles for each --offload-arch."""
    yield command
    target = command.target
    offloaded = (value for name, value in options(command.words) if name in CPU_FLAGS and name.endswith("-arch"))
    for cpu in module.cpus if reads_ir(command.words) else (cpu for value in offloaded for cpu in value.split(",")):
        other = Target(target.triple, cpu.partition(":")[0], target.features, target.selector, target.abi)
        yield command._replace(target=other)
