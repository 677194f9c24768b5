"""How a number is written in the input."""

from typing import NamedTuple

_DIGITS = {"u": b"0-9", "d": b"0-9", "x": b"0-9a-f", "X": b"0-9A-F"}


class Format(NamedTuple):
    conversion: str
    precision: int = 0
    alternate: bool = False

    def regex(self) -> bytes:
        """Matches any number in this format."""
        digits = _DIGITS[self.conversion]
        lead = b"-?" if self.conversion == "d" else b"0x" if self.alternate else b""
        if self.precision:
            return b"%s([1%s][%s]*)?[%s]{%d}" % (lead, digits[1:], digits, digits, self.precision)
        return b"%s[%s]+" % (lead, digits)

    def write(self, value: int) -> bytes:
        """Raises OverflowError for a negative value in an unsigned format."""
        if value < 0 and self.conversion != "d":
            raise OverflowError
        digits = format(abs(value), self.conversion).encode() if self.conversion in "xX" else _decimal(abs(value))
        return b"-" * (value < 0) + b"0x" * self.alternate + digits.zfill(self.precision)

    def read(self, text: bytes) -> int:
        if self.conversion in "xX":
            # When it ignores case LLVM matches `0X`, and then reads only the zero.
            return 0 if text.startswith(b"0X") else int(text, 16)
        return -from_decimal(text[1:]) if text.startswith(b"-") else from_decimal(text)


UNSIGNED = Format("u")

# FileCheck's numbers have no bound, but Python converts only so many decimal digits at once.
_MOST_DIGITS = 600


def from_decimal(digits: bytes) -> int:
    if len(digits) <= _MOST_DIGITS:
        return int(digits)
    half = len(digits) // 2
    scale: int = 10**half
    return from_decimal(digits[:-half]) * scale + from_decimal(digits[-half:])


def _decimal(value: int) -> bytes:
    if value.bit_length() <= 3 * _MOST_DIGITS:
        return b"%d" % value
    half = value.bit_length() // 7
    high, low = divmod(value, 10**half)
    return _decimal(high) + _decimal(low).zfill(half)
