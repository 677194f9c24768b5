"""The values that variables have while an input is matched."""

from collections.abc import Mapping
from typing import TypeVar

from litcheck_harness.filecheck.blocks import Block, expression_key
from litcheck_harness.filecheck.directives import Directive
from litcheck_harness.filecheck.names import LINE
from litcheck_harness.filecheck.numeric.expression import evaluate
from litcheck_harness.filecheck.pattern import Pattern
from litcheck_harness.filecheck.source import Complaint

_OVERFLOW = "unable to substitute variable or numeric expression: overflow error"
_Value = TypeVar("_Value")


class Variables:
    def __init__(self, strings: Mapping[bytes, bytes], numbers: Mapping[bytes, int]) -> None:
        self.strings, self.numbers = dict(strings), dict(numbers)
        self._survivors: tuple[int, int] | None = None

    def forget_locals(self) -> None:
        kept = b"$" if self._survivors is None else (b"$", LINE)  # LLVM forgets `@LINE` only once.
        strings, numbers = self._survivors or (0, 0)
        self._survivors = _forget(self.strings, strings, kept), _forget(self.numbers, numbers, kept)

    def note_line(self, directive: Directive, pattern: Pattern) -> None:
        """Sets `@LINE`. An implicit check has no line, and sees that of the last pattern with a substitution."""
        if directive.line and pattern.uses:
            self.numbers[LINE] = directive.line

    def value(self, block: Block) -> bytes | None:
        """The text that a variable or expression stands for now, if it has one."""
        if not block.format:
            return self.strings.get(block.uses or b"")
        number = evaluate(block.expression, self.numbers)
        try:
            return None if isinstance(number, list) else block.format.write(number)
        except OverflowError:
            return None

    def used_by(self, pattern: Pattern) -> tuple[tuple[bytes, bytes], ...]:
        """The text and the value of each substitution that has a value."""
        if not pattern.blocks:
            return ()
        values = ((block.uses, self.value(block)) for block, _, _ in pattern.substitutions())
        return tuple((text, value) for text, value in values if text and value is not None)

    def for_template(self, pattern: Pattern) -> dict[bytes, bytes]:
        """The values that there are for the template of the pattern's plan."""
        values = {}
        for text, block in zip(pattern.pieces[1::2], pattern.blocks, strict=True):
            if block.uses and (value := self.value(block)) is not None:
                values[expression_key(text) if block.expression else block.uses] = value
        return values

    def faults(self, directive: Directive, pattern: Pattern) -> tuple[Complaint, ...]:
        """Why some of a pattern's variables and expressions have no value."""
        faults: list[tuple[str, int]] = []
        for block, start, end in pattern.substitutions():
            if block.uses is None or self.value(block) is not None:
                continue
            if not block.format:
                faults.append((f"undefined variable: {block.uses.decode()}", start + 2))
                continue
            reasons = evaluate(block.expression, self.numbers)
            for reason in reasons if isinstance(reasons, list) else [None]:
                if reason:
                    faults.append((f"undefined variable: {reason.name.decode()}", start + reason.start))
                else:
                    faults.append((_OVERFLOW, end - 2 - len(block.uses)))
        return tuple(Complaint(message, directive.source, directive.offset + at) for message, at in faults)


def _forget(variables: dict[bytes, _Value], survivors: int, kept: bytes | tuple[bytes, ...]) -> int:
    """Keeps the names that start with `kept`, and counts them. The first `survivors` are known to."""
    newer = [variables.popitem() for _ in range(len(variables) - survivors)]
    variables.update((name, value) for name, value in newer if name.startswith(kept))
    return len(variables)
