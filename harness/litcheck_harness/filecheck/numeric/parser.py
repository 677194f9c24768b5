"""Reads a numeric expression. Complaints point where LLVM's do, odd places included."""

import re
from typing import NamedTuple

from litcheck_harness.filecheck.limits import MAX_NESTING, OWN_LIMIT
from litcheck_harness.filecheck.names import LINE, Names, name_at, required_name
from litcheck_harness.filecheck.number_format import UNSIGNED, Format, from_decimal
from litcheck_harness.filecheck.numeric.expression import FUNCTIONS, Expression, Function, Variable
from litcheck_harness.filecheck.source import BadValue, as_text

_OPERATORS = {b"+": FUNCTIONS[b"add"], b"-": FUNCTIONS[b"sub"]}
_CONFLICTING = Format("?")
_DECIMAL = rb"-?(?P<base10>[0-9]+)"
# For LLVM, a base's prefix that is followed by anything but a digit of that base is a zero.
_ANY_BASE = (
    rb"(?s)-?(?:0[xX](?=.)(?P<base16>[0-9a-fA-F]*)|0[bB](?=.)(?P<base2>[01]*)|(?:0o(?=.)|0(?=[0-9]))(?P<base8>[0-7]*)"
    rb"|(?!0[xXbBo])(?P<base10>[0-9]+))"
)


class _Operand(NamedTuple):
    start: int
    end: int
    format: Format | None


class ExpressionParser:
    def __init__(self, text: bytes, start: int, end: int, names: Names, line: int) -> None:
        self._text, self._at, self._end, self._names, self._line = text, start, end, names, line
        self._terms: list[int | Variable | Function] = []
        self._depth = 0
        self.conflicts: list[tuple[str, int]] = []
        """Operations on numbers of two formats, which are faults unless the block names a format."""

    def parse(self, legacy: bool, constrained: bool) -> tuple[Expression, Format | None]:
        """The expression and the format of its variables. `legacy` is the form `[[@LINE+1]]`."""
        start = self._at
        if legacy:
            name = required_name(self._text, start, self._end)
            if self._text[start + len(name) : self._end].lstrip(b" \t").startswith(b"("):
                raise BadValue("unexpected function call", start)
        result = self._operand("" if constrained else "matching constraint or ")
        while self._at < self._end:
            result = self._operation(start, result, legacy)
            if legacy and self._at < self._end:
                rest = as_text(self._text[self._at : self._end])
                raise self._fault(f"unexpected characters at end of expression '{rest}'")
        return tuple(self._terms), result.format

    def _fault(self, message: str) -> BadValue:
        return BadValue(message, self._at)

    def _peek(self) -> bytes:
        """The next byte that is not a blank, or nothing at the end."""
        while self._at < self._end and self._text[self._at] in b" \t":
            self._at += 1
        return self._text[self._at : min(self._at + 1, self._end)]

    def _take(self, expected: bytes) -> bool:
        found = self._peek() == expected
        self._at += found
        return found

    def _operand(self, or_else: str = "") -> _Operand:
        start = self._at
        if self._take(b"("):
            return self._parenthesized()
        name = name_at(self._text, start, self._end)
        if name is None:
            return self._literal(_ANY_BASE, or_else)
        self._at = end = start + len(name)
        if self._take(b"("):
            return self._call(name, start)
        self._at = end
        if name.startswith(b"@") and name != LINE:
            raise BadValue(f"invalid pseudo numeric variable '{name.decode()}'", start)
        format, defined_on = self._names.numbers.setdefault(name, (UNSIGNED, 0))
        if self._line and defined_on == self._line:
            message = f"numeric variable '{name.decode()}' defined earlier in the same CHECK directive"
            raise BadValue(message, start)
        self._terms.append(Variable(name, start))
        return _Operand(start, end, format)

    def _literal(self, syntax: bytes, or_else: str = "") -> _Operand:
        found = re.compile(syntax).match(self._text, self._at, self._end)
        if not found or not found.lastgroup:
            raise self._fault(f"invalid {or_else}operand format")
        digits, base = found[found.lastgroup], int(found.lastgroup.removeprefix("base"))
        value = from_decimal(digits) if base == 10 else int(digits or b"0", base)
        self._terms.append(-value if found[0].startswith(b"-") else value)
        self._at = found.end()
        return _Operand(*found.span(), None)

    def _operation(self, start: int, left: _Operand, legacy: bool = False) -> _Operand:
        symbol = self._peek()
        if not symbol:
            return left
        if symbol not in _OPERATORS:
            raise BadValue(f"unsupported operation '{as_text(symbol)}'", self._at)
        self._at += 1
        if not self._peek():
            raise self._fault("missing operand in expression")
        if legacy and self._peek() == b"(":
            raise self._fault("parenthesized expression not permitted here")
        right = self._literal(_DECIMAL) if legacy else self._operand()
        return self._apply(_OPERATORS[symbol], left, right, start, self._at)

    def _apply(self, function: Function, left: _Operand, right: _Operand, start: int, end: int) -> _Operand:
        self._terms.append(function)
        if _CONFLICTING in (left.format, right.format):
            return _Operand(start, end, _CONFLICTING)
        if left.format and right.format and left.format != right.format:
            one, other = (
                f"'{as_text(self._text[side.start : side.end])}' (%{format.conversion})"
                for side, format in ((left, left.format), (right, right.format))
            )
            message = f"implicit format conflict between {one} and {other}, need an explicit format specifier"
            self.conflicts.append((message, start))
            return _Operand(start, end, _CONFLICTING)
        return _Operand(start, end, left.format or right.format)

    def _descend(self) -> None:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise BadValue(f"expression nested more than {MAX_NESTING} deep {OWN_LIMIT}", self._at)

    def _parenthesized(self) -> _Operand:
        self._descend()
        if not self._peek():
            raise self._fault("missing operand in expression")
        result = self._operand()
        while self._peek() not in (b"", b")"):
            result = self._operation(self._at, result)
        if not self._take(b")"):
            raise self._fault("missing ')' at end of nested expression")
        self._depth -= 1
        return result

    def _call(self, name: bytes, start: int) -> _Operand:
        if name not in FUNCTIONS:
            raise BadValue(f"call to undefined function '{name.decode()}'", start)
        self._descend()
        arguments = []
        while self._peek() not in (b"", b")"):
            if self._peek() == b",":
                raise self._fault("missing argument")
            argument_start, argument = self._at, self._operand()
            while self._peek() not in (b"", b",", b")"):
                argument = self._operation(argument_start, argument)
            arguments.append(argument)
            if self._take(b",") and self._peek() == b")":
                raise self._fault("missing argument")
        if not self._take(b")"):
            raise self._fault("missing ')' at end of call expression")
        if len(arguments) != 2:
            message = f"function '{name.decode()}' takes 2 arguments but {len(arguments)} given"
            raise BadValue(message, start)
        self._depth -= 1
        return self._apply(FUNCTIONS[name], arguments[0], arguments[1], self._at, self._end)
