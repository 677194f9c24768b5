"""What each line of a function in LLVM IR reads and writes."""

import re
from collections.abc import Collection, Iterator, Sequence

from litcheck_harness.noise.program import (
    BlockLabel,
    Instruction,
    NoProofError,
    Ordering,
    Phi,
    Statement,
    barrier,
    unknown,
)

_NAME = r'<\w+>|[-\w.$]+|"[^"]*"'
_LOCAL_OR_STRING = re.compile(rf'%(?:{_NAME})|"[^"]*"')
_LABEL = re.compile(rf"({_NAME}):(?: ;.*)?")
_RESULT = re.compile(rf"(%(?:{_NAME})) = (.*)")
_CONTINUATION = re.compile(r"(?:\]|to label |cleanup$|catch |filter |i\d+ \S+, label )")
_INCOMING = re.compile(rf"\[ (.*?), (%(?:{_NAME})) \](?:, (?=\[)|(?=$|, !))")

_FREE = re.compile(
    r"f?(?:add|sub|mul)|fdiv|frem|fneg|and|or|xor|shl|[al]shr|[if]cmp|select|freeze|getelementptr|trunc|[sz]ext"
    r"|fptrunc|fpext|fpto[su]i|[su]itofp|ptrtoint|ptrtoaddr|inttoptr|bitcast|addrspacecast"
    r"|(?:extract|insert)(?:element|value)|shufflevector"
)
# A division may trap, so it does not move past a call that may not return.
_ORDERED = re.compile(r"load|store|alloca|fence|cmpxchg|atomicrmw|va_arg|call|(?:must|no)?tail|[su](?:div|rem)")
_BARRIER = re.compile(r"landingpad|#dbg_\w+")
_TERMINATOR = re.compile(r"ret|br|switch|invoke|resume|unreachable")


def differ_in_names_of_results(old: Sequence[str], new: Sequence[str]) -> bool:
    """Whether the checks differ in nothing else. They then accept the same outputs, whatever facts they lack.

    Before version 5 a check binds a block, and in version 1 an argument, where it is first used. Only its name then
    shows that it is another, so those names must stay.
    """
    return _with_numbered_results(old) == _with_numbered_results(new)


def _with_numbered_results(code: Sequence[str]) -> list[str]:
    numbers: dict[str, str] = {}
    for line in code:
        if (result := _RESULT.fullmatch(line)) and result[1].startswith("%<"):
            numbers.setdefault(result[1], f"%<#{len(numbers)}>")
    return [_LOCAL_OR_STRING.sub(lambda name: numbers.get(name[0], name[0]), line) for line in code]


def read_ir(code: Sequence[str], told_by_type: Sequence[str]) -> list[Statement]:
    """`told_by_type` are the variables of arguments that cannot be mistaken, for checks that leave out the heading."""
    lines = _joined(code)
    statements: list[Statement] = []
    if lines and lines[0].lstrip("; ").startswith("Function Attrs:"):
        statements.append(barrier(lines.pop(0)))
    if not lines or not re.search(r"@.*\(", lines[0]):
        raise NoProofError("the checks do not start at the function's heading")
    heading, *body = lines
    if body[-1:] == ["}"]:
        body.pop()

    has_parameters = heading.endswith("{")
    parameters = tuple(_parameters(heading) if has_parameters else told_by_type)
    values, labels = set(parameters), set()
    for line in body:
        if label := _LABEL.fullmatch(line):
            labels.add(f"%{label[1]}")
        elif result := _RESULT.fullmatch(line):
            if result[1] in values:
                raise NoProofError(f"{result[1]} is defined twice")
            values.add(result[1])

    names = _Names(values, labels, has_parameters)
    statements.append(Instruction(heading, names.split(heading)[0], (), parameters, Ordering.BARRIER))
    is_open = False
    for line in body:
        statement = _statement(line, names)
        if isinstance(statement, BlockLabel) and is_open:
            raise NoProofError(f"the checks leave out the end of the block above {line}")
        is_open = not isinstance(statement, Instruction) or statement.falls_through
        statements.append(statement)
    if is_open or not body:
        raise NoProofError("the checks leave out the end of the function")
    return statements


class _Names:
    def __init__(self, values: Collection[str], labels: Collection[str], knows_parameters: bool) -> None:
        self._values, self._labels, self._knows_parameters = values, labels, knows_parameters

    def split(self, text: str) -> tuple[str, tuple[str, ...], tuple[str, ...]]:
        """The text without its values and blocks, then those values, then those blocks."""
        values, labels = [], []

        def masked(found: re.Match[str]) -> str:
            name = found[0]
            if text.endswith("label ", 0, found.start()):
                labels.append(name)
            elif name in self._values:
                values.append(name)
            elif name in self._labels:
                raise unknown(text)
            elif name.startswith("%") and not self._knows_parameters:
                raise NoProofError("the checks do not say which argument is which")
            else:
                return name  # A string, or a type.
            return "%"

        return _LOCAL_OR_STRING.sub(masked, text), tuple(values), tuple(labels)


def _joined(code: Sequence[str]) -> list[str]:
    """`switch`, `invoke` and `landingpad` are printed over several lines."""
    lines: list[str] = []
    for line in code:
        if lines and _CONTINUATION.match(line):
            lines[-1] += f" {line}"
        else:
            lines.append(line)
    return lines


def _parameters(heading: str) -> Iterator[str]:
    """The other names in a heading are types, as in `ptr byval(%struct.pair) %p`."""
    depth = 0
    for found in re.finditer(rf"{_LOCAL_OR_STRING.pattern}|[][(){{}}]", heading[heading.index("@") :]):
        if found[0] in "([{":
            depth += 1
        elif found[0] in ")]}":
            depth -= 1
            if not depth:
                return
        elif depth == 1 and found[0].startswith("%") and found.string.startswith((",", ")"), found.end()):
            yield found[0]


def _statement(line: str, names: _Names) -> Statement:
    if label := _LABEL.fullmatch(line):
        return BlockLabel(f"%{label[1]}")
    writes: tuple[str, ...] = ()
    rest = line
    if result := _RESULT.fullmatch(line):
        writes, rest = (result[1],), result[2]
    opcode = re.split(r"[ (,]", rest, maxsplit=1)[0]
    if opcode == "phi" and writes:
        return _phi(line, writes[0], rest, names)
    shape, reads, targets = names.split(rest)
    if _TERMINATOR.fullmatch(opcode):
        return Instruction(line, shape, reads, writes, Ordering.BARRIER, targets, falls_through=False)
    for opcodes, ordering in ((_FREE, Ordering.FREE), (_ORDERED, Ordering.MEMORY), (_BARRIER, Ordering.BARRIER)):
        if opcodes.fullmatch(opcode) and not targets:
            return Instruction(line, shape, reads, writes, ordering)
    raise unknown(opcode)


def _phi(line: str, result: str, rest: str, names: _Names) -> Phi:
    frame = _INCOMING.sub("", rest)
    incoming: dict[str, tuple[str, tuple[str, ...]]] = {}
    for value, label in _INCOMING.findall(rest):
        shape, reads, _ = names.split(f"{frame} {value}")
        if incoming.setdefault(label, (shape, reads)) != (shape, reads):
            raise unknown(line)
    return Phi(line, result, incoming)
