"""Which old checks are lines that the generator writes in that place. Only those may go because they fail.

The evidence is the kind's own grammar, and the checks that the new text has for the same function.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from litcheck_harness.reading.checks import CheckLine
from litcheck_update.kinds.kind import Kind
from litcheck_update.kinds.llvm.names import SECTIONS
from litcheck_update.testfile.code import LINE_END, ParsedTest, wording
from litcheck_update.testfile.options import UpdateOptions
from litcheck_update.validate.proposal import ChecksByLine, Proposal

_ALTERNATIVES = re.compile(r"\{\{[^{}]*[^\\{}]\|[^{}]*\}\}")
_BOUND = ("NEXT", "SAME", "EMPTY")


class _Line(NamedTuple):
    at: int
    check: CheckLine
    is_padded: bool
    """Whether more than one blank follows its colon. Generators keep the indentation of the output."""


def generated_lines(proposal: Proposal, kind: Kind, options: UpdateOptions, *, has_note: bool) -> set[int]:
    """From 0. A test that has no NOTE line must have a whole block, laid out just as the generator does it."""
    old_checks, new_checks = proposal.checks(kind)
    new_by_function: defaultdict[str | None, list[_Line]] = defaultdict(list)
    new_blocks = _blocks(proposal.after.lines, new_checks)
    for (function, _), block in new_blocks.items():
        new_by_function[function] += block
    defined = kind.defined_in(proposal.before.lines)
    known_regexes = set(_ALTERNATIVES.findall("\n".join(proposal.after.lines)))
    old = ParsedTest(proposal.before.lines, proposal.prefixes, proposal.leader)
    found: set[int] = set()
    for (function, prefix), block in _blocks(proposal.before.lines, old_checks).items():
        new = new_by_function[function]
        if function in SECTIONS:
            lines = [line for line in block if line.at in old.fenced and not line.check.suffix]
        else:
            lines = _in_grammar(kind, options, function if function in defined else None, block, new)
            is_whole = kind.could_be_block([line.check for line in lines], options)
            if has_note and not (is_whole and _has_its_padding(lines, new)):
                continue
            if not has_note and not (lines == block and _has_its_layout(kind, lines, new, is_whole=is_whole)):
                continue
            if not proposal.permissions.new_flags:
                successor = new_blocks.get((function, prefix), new)
                lines = [line for line in lines if not _was_tightened(line, block, successor, options)]
            if not any(line.check.text.endswith("$}}") for line in new) and new:
                lines = [line for line in lines if not line.check.text.endswith(LINE_END)]
        found.update(line.at for line in lines if known_regexes.issuperset(_ALTERNATIVES.findall(line.check.text)))
    return found


def lines_of_script(proposal: Proposal, kind: Kind) -> set[int]:
    """For a generator whose grammar is unknown: the old checks of a directive that the new text has too."""
    old_checks, new_checks = proposal.checks(kind)
    written = {"", "NEXT", *(check.suffix for check, _ in new_checks.values())} - {"NOT"}
    return {at for at, (check, _) in old_checks.items() if check.suffix in written}


def _blocks(lines: Sequence[str], checks: ChecksByLine) -> dict[tuple[str | None, str], list[_Line]]:
    blocks = defaultdict(list)
    for at, (check, function) in checks.items():
        is_padded = lines[at].partition(check.prefix)[2].partition(":")[2].startswith("  ")
        blocks[function, check.prefix].append(_Line(at, check, is_padded))
    return blocks


def _in_grammar(
    kind: Kind, options: UpdateOptions, name: str | None, block: Sequence[_Line], new: Sequence[_Line]
) -> list[_Line]:
    """A `-NEXT` counts only if the check on which it hangs does. `name` is the function's, if the test defines it."""
    new_wordings: Collection[str] = {wording(line.check.text) for line in new}
    found: list[_Line] = []
    previous, head_is_generated = None, True
    for line in block:
        check = line.check
        is_generated = kind.could_write(check, previous, options)
        if check.suffix in _BOUND:
            is_generated = is_generated and head_is_generated
        elif check.suffix == "LABEL":
            names_it = previous is None and name is not None and name in check.text and "{{^" not in check.text
            is_known = wording(check.text) in new_wordings or kind.could_label_a_function(check.text)
            is_generated = head_is_generated = is_generated and (is_known or names_it)
        elif check.suffix != "NOT":
            # A generated line whose `-NEXT` was taken off still carries the lines below it.
            head_is_generated = is_generated or (previous is not None and wording(check.text) in new_wordings)
            if head_is_generated and not is_generated and found and not found[-1].check.suffix:
                found.pop()  # The block starts here, so someone put that check above it.
        if is_generated:
            previous = check
            found.append(line)
    return found


def _has_its_padding(old: Sequence[_Line], new: Sequence[_Line]) -> bool:
    """People write `CHECK-NEXT: load`, where a generator writes `CHECK-NEXT:    [[V:%.*]] = load i32, ...`."""
    old_padding = [line.is_padded for line in old if line.check.suffix == "NEXT"]
    return not _pads(new) or not old_padding or any(old_padding)


def _has_its_layout(kind: Kind, old: Sequence[_Line], new: Sequence[_Line], *, is_whole: bool) -> bool:
    """A label of the generator's, and then padded lines. A lone line must be the new block's first instruction."""
    label, first, first_new = old[0].check, _first_below_label(old), _first_below_label(new)
    if label.suffix != "LABEL" or first is None or first_new is None or not _pads(new):
        return False
    if not kind.could_label_a_function(label.text) and all(line.check.text != label.text for line in new):
        return False
    if is_whole:
        return _pads(old)
    has_same_opcode = first.check.text.split()[:1] == first_new.check.text.split()[:1]
    return first is old[-1] and first.is_padded and not first_new.check.suffix and has_same_opcode


def _pads(block: Sequence[_Line]) -> bool:
    padding = [line.is_padded for line in block if line.check.suffix == "NEXT"]
    return bool(padding) and all(padding)


def _was_tightened(line: _Line, old: Sequence[_Line], new: Sequence[_Line], options: UpdateOptions) -> bool:
    """Whether it is a `-NEXT` in a place where the generator writes a plain check."""
    if line.check.suffix != "NEXT":
        return False
    if options.filtered:
        return all(each.check.suffix != "NEXT" for each in new)
    first_new = _first_below_label(new)
    return line is _first_below_label(old) and first_new is not None and not first_new.check.suffix


def _first_below_label(block: Sequence[_Line]) -> _Line | None:
    has_label = False
    for line in block:
        if line.check.suffix == "LABEL":
            has_label = True
        elif has_label and line.check.suffix not in ("SAME", "NOT"):
            return line
    return None
