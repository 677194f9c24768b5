"""Guesses which old checks the generator wrote. All others are hand-written."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from litcheck_harness.reading.checks import CheckLine
from litcheck_update.generators.candidate import Candidate
from litcheck_update.testfile.code import ParsedTest, wording

_BOUND = ("NEXT", "SAME", "EMPTY")


class BlockKey(NamedTuple):
    function: str | None
    prefix: str


Blocks = dict[BlockKey, list[int]]
"""The lines, from 0, of the checks of each function under each prefix."""


def blocks_in(candidate: Candidate, test: ParsedTest, lines: Collection[int]) -> Blocks:
    """Of the checks on those lines."""
    blocks: Blocks = {}
    found = candidate.task.kind.checks_by_function(test.lines, test.reader, candidate.generator.printed_names)
    for at, check, function in found:
        if at in lines and at in test.checks:
            blocks.setdefault(BlockKey(function, check.prefix), []).append(at)
    return blocks


def classify(candidate: Candidate, old: ParsedTest, old_blocks: Blocks, new: ParsedTest, new_blocks: Blocks) -> Blocks:
    """The old blocks without their hand-written lines. A block that has no other is left out."""
    generator = candidate.generator
    same_flags = candidate.task.source.keeps_note
    new_by_function: defaultdict[str | None, list[CheckLine]] = defaultdict(list)
    for key, lines in new_blocks.items():
        new_by_function[key.function] += [new.checks[at] for at in lines]
    generated: Blocks = {}
    for key, lines in old_blocks.items():
        if key.function is None:
            continue
        if key.function in generator.section_names:
            if generator.could_check(key.function) or not same_flags:
                generated[key] = [at for at in lines if at in old.fenced and not old.checks[at].suffix]
            continue
        successor = [new.checks[at] for at in new_blocks.get(key, ())] or new_by_function[key.function]
        if same_flags and generator.options.filtered and all(check.suffix != "NEXT" for check in successor):
            lines = [at for at in lines if old.checks[at].suffix != "NEXT"]
        block = [old.checks[at] for at in lines]
        own = _in_grammar(candidate, key.function, block, successor)
        checks = [block[index] for index in own]
        is_whole = candidate.task.kind.could_be_block(checks, generator.options)
        if is_whole or (not same_flags and _is_start_of(checks, successor)):
            generated[key] = [lines[index] for index in own]
    return {key: lines for key, lines in generated.items() if lines}


def _is_start_of(checks: Sequence[CheckLine], successor: Sequence[CheckLine]) -> bool:
    """Whether they are a label and one instruction, with the opcode that the new block starts with."""
    shapes = [[(check.suffix, check.text.split()[:1]) for check in side] for side in (checks, successor[:2])]
    return shapes[0] == shapes[1] and [check.suffix for check in checks] == ["LABEL", ""]


def _in_grammar(
    candidate: Candidate, function: str, block: Sequence[CheckLine], successor: Sequence[CheckLine]
) -> list[int]:
    """The positions in the block. A `-NEXT` below a hand-written check is hand-written too."""
    kind, options = candidate.task.kind, candidate.generator.options
    had, has = (Counter(wording(check.text) for check in checks) for checks in (block, successor))
    found: list[int] = []
    previous, is_interrupted = None, False
    for index, check in enumerate(block):
        if check.suffix in _BOUND and is_interrupted:
            continue
        is_generated = kind.could_write(check, previous, options)
        if check.suffix == "LABEL" and is_generated and function.isidentifier():
            is_renamed = previous is None and kind.could_label_a_function(check.text)
            is_generated = function in check.text or "{{" in check.text or is_renamed
        elif not check.suffix and not is_generated:
            # Someone took its `-NEXT` off, or an older script wrote it. The new block has a line to spare for it.
            is_generated = has[wording(check.text)] >= had[wording(check.text)]
            if is_generated and previous and not previous.suffix and not has[wording(previous.text)]:
                found.pop()  # So the plain check before it only stood where a generated one would.
        if is_generated:
            previous, is_interrupted = check, False
            found.append(index)
        elif check.suffix not in ("NOT", "SAME"):
            is_interrupted = True
    return found
