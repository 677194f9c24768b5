"""--resource-checks: writes them for each function and target, and keeps them current.

They have a prefix and a RUN line of their own. That line has no pipe into FileCheck, so LLVM's scripts pass it over.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from litcheck_harness.reading.checks import CheckLine, CheckReader
from litcheck_harness.reading.resources import (
    LABEL_START,
    RESOURCES_ENDING,
    Usage,
    field_check,
    setbacks,
    stated_field,
    usage_in,
)
from litcheck_harness.suite.script import RunLine
from litcheck_harness.targets.declared import Declared
from litcheck_harness.targets.lines import assign_targets
from litcheck_update.generators.literals import escape_openers
from litcheck_update.generators.text import as_text
from litcheck_update.kinds.llvm.names import DEFINE, unquote
from litcheck_update.running.commands import CheckCommand
from litcheck_update.running.result import RunResult
from litcheck_update.testfile.run_lines import as_prefix, free_prefix

_BREAK = r"\s*(?:\\\n.*?RUN:\s*)?"
_TO_CHECKER = re.compile(rf"{_BREAK}\|{_BREAK}FileCheck\b(?:[^|&;\n]|\n.*?RUN:)*\Z")
_SAYS_NO_TARGET = ("CHECK", "GCN", "ALL")

_Spot = tuple[str, str, str]
"""A prefix, the text of a label, and the field whose check comes just before; none if the label does."""


def measures(line: RunLine, other: RunLine) -> bool:
    """Whether the first is the RUN line for the resource checks of the second."""
    return line.text.rstrip().endswith(RESOURCES_ENDING) and _compilers(line) == _compilers(other)


def _compilers(line: RunLine) -> tuple[tuple[str, ...], ...]:
    return tuple(command.words for command in line.commands[:-1])


def measurable(current: RunResult) -> list[CheckCommand]:
    """The commands that could have resource checks, and have none. Of two with the same tools, the first."""
    measured = {_compilers(checked.run_line) for checked in current.commands if checked.is_of_resources}
    found = []
    for checked in current.commands:
        is_new = _compilers(checked.run_line) not in measured
        if is_new and _TO_CHECKER.search(_text_of(checked, current)) and usage_in(checked.run.output):
            measured.add(_compilers(checked.run_line))
            found.append(checked)
    return found


def with_resource_checks(current: RunResult, commands: Collection[CheckCommand], declared: Declared) -> list[str]:
    """For those of `measurable`."""
    script, usages, added = current.script, _usages(current), []
    names = {line.line: own.names for line, own in zip(script.lines, assign_targets(script, declared), strict=True)}
    whole = "\n".join(current.lines)
    for checked in commands:
        wishes = [f"{name}-RES" for name in _stems(checked, current, names[checked.run.line])]
        prefix = free_prefix(wishes, whole, {*current.prefixes, *usages})
        usages[prefix] = usage_in(checked.run.output)
        compiler = _TO_CHECKER.sub("", _text_of(checked, current)).replace(" 2>&1", "")
        checker = f"FileCheck %s --check-prefix={prefix} --input-file=%t{RESOURCES_ENDING}"
        added += f"{compiler} > %t{RESOURCES_ENDING} && {checker}".split("\n")
    end = max(line.last_line for line in script.lines)
    return _rewritten([*current.lines[:end], *added, *current.lines[end:]], usages, None)


def refreshed(current: RunResult, function: str | None) -> tuple[Sequence[str], list[str]]:
    """The test with its resource checks up to date, all or one function's, and a sentence on each setback."""
    if not (usages := _usages(current)):
        return current.lines, []
    lines = _rewritten(current.lines, usages, function)
    old, new = (_taken_apart(text, usages)[1] for text in (current.lines, lines))
    return lines, [
        f"{as_text(label.removeprefix(LABEL_START))} {setback} ({prefix})"
        for (prefix, label), checks in new.items()
        for setback in setbacks(old.get((prefix, label), {}).values(), checks.values())
    ]


def _usages(current: RunResult) -> dict[str, Usage]:
    """Without one that has no figures, so that its old checks stay and fail."""
    usages = {c.run.prefixes[0]: usage_in(c.run.output) for c in current.commands if c.is_of_resources}
    return {prefix: usage for prefix, usage in usages.items() if usage}


def _text_of(checked: CheckCommand, current: RunResult) -> str:
    return "\n".join(current.lines[checked.run_line.line - 1 : checked.run_line.last_line])


def _stems(checked: CheckCommand, current: RunResult, targets: Sequence[str]) -> Iterator[str]:
    others = {prefix for other in current.commands if other is not checked for prefix in other.run.prefixes}
    yield from (name for name in reversed(checked.run.prefixes) if name not in {*others, *_SAYS_NO_TARGET})
    yield from (as_prefix(target.replace("global-isel", "gisel")) for target in targets)


def _rewritten(lines: Sequence[str], usages: Mapping[str, Usage], function: str | None) -> list[str]:
    """Each block goes above its function, or as near as the order of the output allows."""
    rest, old_fields, by_hand = _taken_apart(lines, usages)
    homes = {unquote(found[1]): at for at, line in enumerate(rest) if (found := DEFINE.match(line))}
    last_run = max(at for at, line in enumerate(rest) if "RUN:" in line)
    leader = rest[last_run].partition("RUN:")[0].strip()
    blocks = defaultdict[int, list[str]](list)
    for prefix, usage in usages.items():
        at, lead = last_run + 1, f"{leader} {prefix}"
        for symbol, fields in usage.items():
            # In a file of machine IR the functions are inside YAML, where this leader starts no comment.
            at = max(at, homes.get(unquote(symbol), at) if leader == ";" else at)
            # A name in capitals could make a directive of its colon, as RUN does.
            label = LABEL_START + escape_openers(symbol) + ("{{:}}" if symbol[-1].isupper() else ":")
            checks = {field: field_check(field, escape_openers(value)) for field, value in fields.items()}
            if function not in (None, unquote(symbol)):
                checks = {field: check.text for field, check in old_fields.get((prefix, label), {}).items()}
            if checks:
                blocks[at] += [f"{lead}-LABEL: {label}", *by_hand.pop((prefix, label, ""), ())]
            for field, check in checks.items():
                blocks[at] += [f"{lead}:       {check}", *by_hand.pop((prefix, label, field), ())]
    # What was written by hand for a function that is gone stays too, and the update is refused if it fails.
    blocks[last_run + 1][:0] = [line for kept in by_hand.values() for line in kept]
    return [line for at in range(len(rest) + 1) for line in (*blocks.get(at, ()), *rest[at : at + 1])]


def _taken_apart(
    lines: Sequence[str], prefixes: Collection[str]
) -> tuple[list[str], dict[tuple[str, str], dict[str, CheckLine]], dict[_Spot, list[str]]]:
    """The other lines, the generated checks by prefix and label, and those written by hand."""
    reader, rest = CheckReader(prefixes), []
    fields, by_hand = defaultdict[tuple[str, str], dict[str, CheckLine]](dict), defaultdict[_Spot, list[str]](list)
    spots = {prefix: (prefix, "", "") for prefix in prefixes}
    for line in lines:
        if not (check := reader.read(line)):
            rest.append(line)
        elif check.suffix == "LABEL" and check.text.startswith(LABEL_START):
            spots[check.prefix] = check.prefix, check.text, ""
        elif stated := stated_field(check):
            spots[check.prefix] = *spots[check.prefix][:2], stated[0]
            fields[spots[check.prefix][:2]][stated[0]] = check
        else:
            by_hand[spots[check.prefix]].append(line)
    return rest, fields, by_hand
