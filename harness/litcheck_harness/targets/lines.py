"""Which target each RUN line is for, and what it is called."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeVar

from litcheck_harness.suite.script import Script
from litcheck_harness.targets import data_flow
from litcheck_harness.targets.compilations import Module, compilations
from litcheck_harness.targets.declared import Compilation, Declared, TargetDeclaration, declaration
from litcheck_harness.targets.processors import canonical
from litcheck_harness.targets.target import Target

T = TypeVar("T")


class LineTargets(NamedTuple):
    names: tuple[str, ...]
    """What the line's result counts for: `gfx1100 global-isel`, a name of litcheck.yaml, or else its own prefix."""
    processors: Mapping[str, str]
    """For each of those names but a prefix, the processor: its row in a table."""
    targets: tuple[Target, ...]
    """What it compiles for, or what the lines that made its input do."""
    commands: tuple[Compilation, ...]
    """Its own commands, and those that made its input."""
    sources: frozenset[int]
    """The positions of the lines that write files that it reads."""


def assign_targets(script: Script, declared: Declared) -> list[LineTargets]:
    """One entry for each line of the script."""
    declarations = {name: declaration(flags) for name, flags in declared.items()}
    lines = list(_traced(script, declarations))
    every_target = _distinct(target for line in lines for target in line.targets)
    uses = Counter(prefix for line in script.lines for prefix in set(line.prefixes))
    for position, line in enumerate(lines):
        processors = dict(_names(line, every_target, declarations))
        prefixes = [prefix for prefix in reversed(script.lines[position].prefixes) if prefix != "CHECK"]
        own_prefix = sorted(prefixes, key=uses.__getitem__)[:1]
        lines[position] = line._replace(names=tuple(processors or own_prefix), processors=processors)
    # A line that only prepares the input of others counts for them.
    preparing = [not line.names and not written.prefixes for line, written in zip(lines, script.lines, strict=True)]
    for position in reversed(range(len(lines))):
        for source in filter(preparing.__getitem__, lines[position].sources):
            user, maker = lines[position], lines[source]
            names = _distinct([*user.names, *maker.names])
            lines[source] = maker._replace(names=names, processors={**user.processors, **maker.processors})
    return lines


def _traced(script: Script, declarations: Mapping[str, TargetDeclaration]) -> Iterator[LineTargets]:
    module = Module(script.original or script.source)
    lines: list[LineTargets] = []
    for line, sources in zip(script.lines, data_flow.sources(script), strict=True):
        handed_on = _distinct(target.triple for source in sorted(sources) for target in lines[source].targets)
        own = list(compilations(line.pipelines, module, [triple for triple in handed_on if triple]))
        is_own_target = any(_has_target(command, declarations) for command in own)
        if not (sources or is_own_target) and line.prefixes and not data_flow.compiles_the_test(line, script):
            sources = _likely_sources(script, lines)
        own = [command for command in own if _has_target(command, declarations)]
        inherited = _distinct(command for source in sorted(sources) for command in lines[source].commands)
        deciding = _telling(own) if any(command.target.cpu for command in own) else _telling([*inherited, *own])
        targets = _distinct(command.target for command in deciding if command.target)
        lines.append(LineTargets((), {}, targets, _distinct([*inherited, *own]), sources))
        yield lines[-1]


def _likely_sources(script: Script, earlier: Sequence[LineTargets]) -> frozenset[int]:
    """For a check of a file that no line has written by that name, as when `llc a.ll` makes a.s."""
    makers = [at for at, line in enumerate(earlier) if line.commands and not script.lines[at].prefixes]
    if (namesake := data_flow.last_to_name_alike(script, len(earlier), makers)) is not None:
        return frozenset([namesake])
    if not (earlier and earlier[-1].commands):
        return frozenset()
    # Where it could be any of several, it counts for them all.
    return frozenset(makers).difference(*(line.sources for line in earlier)) or frozenset([len(earlier) - 1])


def _has_target(command: Compilation, declarations: Mapping[str, TargetDeclaration]) -> bool:
    return bool(command.target) or any(each.fits(command) for each in declarations.values())


def _telling(commands: Sequence[Compilation]) -> list[Compilation]:
    """Of `opt -mtriple=amdgcn | llc -mcpu=fiji`, only the second: it says all that the first does."""
    targets = [command.target for command in commands]
    return [c for c in commands if not any(other.has(c.target) and not c.target.has(other) for other in targets)]


def _names(
    line: LineTargets, in_test: Sequence[Target], declarations: Mapping[str, TargetDeclaration]
) -> Iterator[tuple[str, str]]:
    """Each with its processor."""
    for command in line.commands:
        target = command.target
        if target not in line.targets and line.targets:
            continue
        fitting = {name: each for name, each in declarations.items() if each.fits(command)}
        naming = {name: each for name, each in fitting.items() if each.target.cpu or not target.cpu}
        narrowest = [name for name, each in naming.items() if not any(map(each.is_wider_than, naming.values()))]
        processor = _processor_name(target, declarations)
        for name in narrowest:
            stated = naming[name].target
            details = _details(target, [other for other in in_test if other.has(stated)])
            yield " ".join([name, *details]), processor if target.cpu else name
        if not narrowest and processor:
            yield " ".join([processor, *_details(target, in_test)]), processor


def _processor_name(target: Target, declarations: Mapping[str, TargetDeclaration]) -> str:
    """As litcheck.yaml calls it, if it does."""
    cpu = canonical(target.cpu)
    names = (name for name, each in declarations.items() if each.is_a_processor and canonical(each.target.cpu) == cpu)
    return next(names, target.processor)


def _details(target: Target, others: Sequence[Target]) -> list[str]:
    """What tells it from the test's other targets with the same processor."""
    rivals = [other for other in others if canonical(other.processor) == canonical(target.processor)]
    words = [target.architecture, *sorted(target.system), *sorted(target.features), target.abi, target.selector]
    return [word for word in words if word and not all(word.lower() in rival.traits for rival in rivals)]


def _distinct(items: Iterable[T]) -> tuple[T, ...]:
    return tuple(dict.fromkeys(items))
