"""A numeric expression in postfix order, and its value."""

import operator
from collections.abc import Callable, Mapping
from typing import NamedTuple, TypeAlias


class Variable(NamedTuple):
    name: bytes
    start: int


Function: TypeAlias = Callable[[int, int], int]
Expression: TypeAlias = tuple[int | Variable | Function, ...]


def _divide(left: int, right: int) -> int:
    quotient = abs(left) // abs(right)
    return quotient if (left < 0) == (right < 0) else -quotient


FUNCTIONS: Mapping[bytes, Function] = {
    b"add": operator.add,
    b"div": _divide,
    b"max": max,
    b"min": min,
    b"mul": operator.mul,
    b"sub": operator.sub,
}


def evaluate(expression: Expression, values: Mapping[bytes, int]) -> int | list[Variable | None]:
    """The value, or every reason why there is none: an undefined variable, or None for a division by zero."""
    stack: list[int | None] = []
    reasons: list[Variable | None] = []
    for term in expression:
        if isinstance(term, int):
            stack.append(term)
        elif isinstance(term, Variable):
            stack.append(values.get(term.name))
            if stack[-1] is None:
                reasons.append(term)
        else:
            right, left = stack.pop(), stack.pop()
            try:
                stack.append(None if left is None or right is None else term(left, right))
            except ZeroDivisionError:
                stack.append(None)
                reasons.append(None)
    return reasons if stack[0] is None else stack[0]
