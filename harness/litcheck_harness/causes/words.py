"""Names what differs between two forms of one instruction, whatever its types and values.

A line is read as three lists, which are compared apart:

    call <4 x float> @llvm.masked.load.v4f32.p0(ptr align 4 %p, <4 x i1> %m, <4 x float> poison)

    operands    @llvm.masked.load.v4f32.p0, a value, a value, poison
    types       <4 x float>, ptr, <4 x i1>, <4 x float>
    keywords    call, align 4
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from textwrap import shorten
from typing import NamedTuple

from litcheck_harness.causes.difference import Difference
from litcheck_harness.causes.figures import COST, figure_difference, figure_in
from litcheck_harness.causes.listing import CodeLine
from litcheck_harness.causes.rewrites import DELAY_HINTS, other_results, replacement

CONSTANTS_FOR_VALUES, VALUES_FOR_CONSTANTS = "constants in place of values", "values in place of constants"
OTHER_TYPES = "other types"
UNCONDITIONAL = Difference("a conditional br becomes unconditional")
PHI_ORDER = Difference("a phi lists the same values and blocks in another order")
PHI_EDGE = re.compile(r"\[ .*?, %_ \]")
_WORD = re.compile(
    r"""(?P<type><(?:vscale\ x\ )?\d+\ x\ [^<>]+>|\[\d+\ x\ [^]]+\]+
        |\b(?:ptr\ addrspace\(\d+\)|(?:[isp]\d+|ptr|half|bfloat|float|double|void)\b))
    |(?P<keyword>"[^"]*"(?:="[^"]*")?|![a-z][\w.]*(?:\ (?:[%!]_|!%_|!\d+))?
        |\balign\ \d+|\b[a-z_]\w*(?::-?\d\w*|\(\d+\)))
    |(?P<value>[#!]?%_|[%$]?\b\w+_(?:x\d+|\.\w+)?(?!\w)|\b(?:vcc|vcc_lo|exec|exec_lo|[wx]zr)\b)
    |(?P<constant><[^<>]*>|splat\ \([^()]*\)|\{\{.*?\}\}+|@[\w.$]+|[#$]?-?\d[\w.+]*
        |\b(?:poison|undef|null|true|false|zeroinitializer)\b)
    |(?P<bracket>[][()])
    |(?P<word>[%$]?[A-Za-z_.][-\w.]*|[^\s,()\[\]{}=:])""",
    re.VERBOSE,
)
_NUMBER = re.compile(r"(?<![A-Za-z_\d])-?\d[\w.+]*")
_INTRINSIC = re.compile(r"call @(llvm\.(?:(?:amdgcn|x86|aarch64|arm|riscv|nvvm|ppc|experimental)\.)?\w+)(\.)?")
_OTHER_COMMENTS = "the same instructions have other comments"
_MOST_NAMED = 2
_LONGEST_QUOTED = 30


class _Parts(NamedTuple):
    operands: list[str]
    types: list[str]
    keywords: list[str]
    values: set[str]
    """The operands that are no constants."""
    layout: list[tuple[str, int]]
    """Each keyword and bracket, with the number of operands before it."""


def line_differences(old: CodeLine, new: CodeLine) -> set[Difference]:
    """The lines differ in more than names."""
    if old.role != "instruction" or new.role != "instruction":
        is_comment = "comment" in (old.role, new.role)
        return {_of_comments(old.nameless, new.nameless, "lines of comment")} if is_comment else set()
    if (before := figure_in(old.code)) and (after := figure_in(new.code)) and before.key == after.key:
        return {figure_difference(before, after)}
    if old.topic and old.topic == new.topic:
        return {_of_results(old, new)}
    if old.operation != new.operation:
        has_other_numbers = _NUMBER.findall(old.operands) != _NUMBER.findall(new.operands)
        return {replacement([old.operation], [new.operation], "with other constants" if has_other_numbers else "")}
    if old.operation == "s_delay_alu":
        return {DELAY_HINTS}
    found = _of_described_constants(old, new)
    if old.code == new.code:
        return found or {_of_comments(old.comment, new.comment, f"comments on {old.operation}")}
    if old.operation == "phi" and _only_edges_move(old.code, new.code):
        return {PHI_ORDER}
    if (old_cost := COST.match(old.code)) and (new_cost := COST.match(new.code)) and old_cost[1] != new_cost[1]:
        found.add(Difference(f"another cost of {_costed(old)}", "other costs of instructions"))
    old_code, new_code = COST.sub("", old.code), COST.sub("", new.code)
    if old_code != new_code:
        subject = _subject(old.operation)
        found |= set(_of_code(old_code, new_code, subject)) or {Difference(f"{subject}: other brackets or punctuation")}
    return found


def _of_described_constants(old: CodeLine, new: CodeLine) -> set[Difference]:
    """Checks leave out the constant pool, so a comment is all that they have of its values."""
    before, after = (_NUMBER.findall(line.comment) for line in (old, new))
    if "LCPI" in old.code and "[" in old.comment and before and after and before != after:
        return {Difference(f"{old.operation} reads another constant from the pool")}
    return set()


def _only_edges_move(old: str, new: str) -> bool:
    """Whether each value still comes from its own block is for wiring.py to say."""
    is_rest_alike = PHI_EDGE.sub("", old) == PHI_EDGE.sub("", new)
    return is_rest_alike and sorted(PHI_EDGE.findall(old)) == sorted(PHI_EDGE.findall(new))


def _of_results(old: CodeLine, new: CodeLine) -> Difference:
    before, after = (_NUMBER.sub("N", line.code.removeprefix(line.topic)).strip(" :-") for line in (old, new))
    if before == after or max(len(before), len(after)) > _LONGEST_QUOTED:
        return Difference(other_results(old))
    return Difference(f'{old.topic}: "{before}" -> "{after}"', other_results(old))


def _costed(line: CodeLine) -> str:
    callee = re.search(r"@llvm(?:\.[a-z_]+\b)+", line.code)
    return callee[0][1:] if callee else line.operation


def _subject(operation: str) -> str:
    """Intrinsics change by families."""
    if intrinsic := _INTRINSIC.match(operation):
        return f"{intrinsic[1]}.*" if intrinsic[2] else intrinsic[1]
    if operation == "attributes":
        return "an attribute group"
    return "call" if operation.startswith("call ") else operation


def _of_comments(old: str, new: str, place: str) -> Difference:
    if not old or not new:
        return Difference(f"instructions {'gain' if new else 'lose'} a comment", _OTHER_COMMENTS)
    before, after = (re.findall(r"[A-Za-z][\w-]+", comment) for comment in (old, new))
    gone, come = _unshared(before, after)
    if gone and come:
        return Difference(f"{place}: {_quoted(gone)} -> {_quoted(come)}", _OTHER_COMMENTS)
    if gone or come:
        return Difference(f"comments {'gain' if come else 'lose'} the word {_quoted(gone or come)}", _OTHER_COMMENTS)
    return Difference(f"other numbers in {place}", _OTHER_COMMENTS)


def _parts(code: str) -> _Parts:
    parts = _Parts([], [], [], set(), [])
    for word in _WORD.finditer(code):
        if word.lastgroup == "type":
            parts.types.append(word[0])
        elif word.lastgroup == "bracket":
            parts.layout.append((word[0], len(parts.operands)))
        elif word[0] == "label":
            continue  # Some checks have it in the regex of a variable.
        elif word.lastgroup in ("keyword", "word"):
            parts.keywords.append(word[0].partition(" ")[0] if word[0].startswith("!") else word[0])
            parts.layout.append((parts.keywords[-1], len(parts.operands)))
        elif not word[0].startswith("@llvm."):  # The rest of an intrinsic's name only repeats its types.
            parts.operands.append(word[0])
            parts.values.update([word[0]] if word.lastgroup == "value" else [])
    return parts


def _of_code(old_code: str, new_code: str, subject: str) -> Iterator[Difference]:
    old, new = _parts(old_code), _parts(new_code)
    gone, come = _unshared(old.keywords, new.keywords)
    if _have_moved(old, new):
        yield Difference(f"{subject}: flags, attributes or brackets move to other places")
    noun = "argument" if subject == "call" or subject.startswith("llvm.") else "operand"
    if len(old.operands) == len(new.operands) + 1 and (named := _now_named(old, new, come)):
        position, keyword = named
        del old.operands[position]
        come.remove(keyword)
        family, underscore, _ = re.split(r"[ (:]", keyword)[0].partition("_")
        if underscore:
            yield Difference(f"an operand that was a number is now spelt {family}_*")
        else:
            yield Difference(f"{subject}: a constant {noun} becomes {family}")
        if not Counter(new.types) - Counter(old.types):
            old = old._replace(types=new.types)
    if len(old.operands) == len(new.operands):
        yield from _of_operands(old, new, subject)
        if old.types != new.types:
            yield _of_types(old.types, new.types, subject)
        yield from _of_keywords(gone, come, subject, new_code)
        return

    lost, gained = _unshared(old.operands, new.operands)
    if subject == "br":
        yield UNCONDITIONAL if lost else Difference("an unconditional br becomes conditional")
        return
    verb, changed, side = ("loses", lost, old) if len(lost) > len(gained) else ("gains", gained, new)
    what = f"a constant {noun}" if len(changed) == 1 and side.values.isdisjoint(changed) else f"{noun}s"
    yield Difference(f"{subject} {verb} {what}")
    stayed = [[operand for operand in side.operands if operand not in changed] for side in (old, new)]
    if (lost and gained) or stayed[0] != stayed[1]:
        yield Difference(f"{subject}: its remaining {noun}s change too")
    if all(_unshared(old.types, new.types)):
        yield Difference(f"{subject}: {OTHER_TYPES}")
    yield from _of_keywords(gone, come, subject, new_code)


def _have_moved(old: _Parts, new: _Parts) -> bool:
    """Of the words that each line has as often: `signext` to another argument, or `[x1, #8]` to `[x1], #8`."""
    in_old, in_new = (Counter(word for word, _ in side.layout) for side in (old, new))
    before, after = ([each for each in side.layout if in_old[each[0]] == in_new[each[0]]] for side in (old, new))
    if len(old.operands) != len(new.operands):
        return [word for word, _ in before] != [word for word, _ in after]
    return before != after


def _now_named(old: _Parts, new: _Parts, come: Sequence[str]) -> tuple[int, str] | None:
    """The position of a constant that became a keyword, and that keyword: `i32 4` and `align 4`."""
    for position, operand in enumerate(old.operands):
        for keyword in come if operand not in old.values else ():
            is_all_there_is = len(old.operands) == len(come) == 1 and "(" in keyword
            if is_all_there_is or _NUMBER.findall(keyword) == [operand]:
                return position, keyword
    return None


def _of_operands(old: _Parts, new: _Parts, subject: str) -> set[Difference]:
    if old.operands != new.operands and sorted(old.operands) == sorted(new.operands):
        return {Difference(f"operands of {subject} swapped")}
    found, general = set(), f"{subject}: other constants"
    for before, after in zip(old.operands, new.operands, strict=True):
        if before == after:
            continue
        if before in old.values and after in new.values:
            found.add(Difference(f"{subject}: a register of another class or width"))
        elif after in ("poison", "undef"):
            found.add(Difference(f"{subject}: an operand becomes {after}", f"operands become {after}"))
        elif before in old.values:
            found.add(Difference(f"{subject}: a constant in place of a value", CONSTANTS_FOR_VALUES))
        elif after in new.values:
            found.add(Difference(f"{subject}: a value in place of a constant", VALUES_FOR_CONSTANTS))
        elif max(len(before), len(after)) > _LONGEST_QUOTED:
            found.add(Difference(general))
        else:
            found.add(Difference(f"{subject}: constant {before} -> {after}", general))
    constants = {difference for difference in found if difference.general == general}
    return (found - constants) | {Difference(general)} if len(constants) > _MOST_NAMED else found


def _of_types(old: Sequence[str], new: Sequence[str], subject: str) -> Difference:
    general = f"{subject}: {OTHER_TYPES}"
    pairs = {pair for pair in zip(old, new, strict=False) if pair[0] != pair[1]}
    if len(old) != len(new) or len(pairs) > 1:
        return Difference(general)
    return Difference(f"{subject}: the type of an operand or result becomes {pairs.pop()[1]}", general)


def _of_keywords(gone: list[str], come: list[str], subject: str, code: str) -> Iterator[Difference]:
    """A flag or an attribute means the same on any instruction, so most of these do not name one."""
    for before in list(gone):
        key = _without_value(before)
        after = next((word for word in come if _without_value(word) == key), None)
        if after:
            gone.remove(before)
            come.remove(after)
            yield Difference(f"{before} -> {after}", f"another {key.strip(' :()')}")
    gone, come = list(dict.fromkeys(gone)), list(dict.fromkeys(come))
    # An attribute in quotes stands alone, and never takes the place of another.
    if gone and come and not any(word.startswith('"') for word in (*gone, *come)):
        within = re.search(rf"(\w+)\([^()]*\b{re.escape(come[0])}\b", code)
        place = within[1] if within and within[1].isalpha() else subject
        yield Difference(f"{place}: {_quoted(gone)} -> {_quoted(come)}", f"{place}: other flags or keywords")
        return
    for verb, words in (("lose", gone), ("gain", come)):
        for word in dict.fromkeys(word.partition('="')[0] for word in words):
            general = f"instructions {verb} {_quoted([_NUMBER.sub('N', word)])}"
            yield Difference(f"{subject} {verb}s {_quoted([word])}", general)


def _without_value(keyword: str) -> str:
    return _NUMBER.sub("", keyword.partition('="')[0])


def _unshared(old: Sequence[str], new: Sequence[str]) -> tuple[list[str], list[str]]:
    return list((Counter(old) - Counter(new)).elements()), list((Counter(new) - Counter(old)).elements())


def _quoted(words: Sequence[str]) -> str:
    return shorten(" ".join(dict.fromkeys(words)), 3 * _LONGEST_QUOTED, placeholder=" ...")
