"""Variables from the command line: `-DNAME=text` and `-D#NAME=expression`."""

from collections.abc import Sequence

from litcheck_harness.filecheck.names import Names, required_name
from litcheck_harness.filecheck.numeric.expression import evaluate
from litcheck_harness.filecheck.source import BadValue, Complaint, Source, as_bytes, as_text


class Defines:
    def __init__(self, definitions: Sequence[str], names: Names) -> None:
        self.strings: dict[bytes, bytes] = {}
        self.numbers: dict[bytes, int] = {}
        self.complaints: list[Complaint] = []
        self._names = names
        source = Source("Global defines", b"")
        for number, definition in enumerate(map(as_bytes, definitions), 1):
            source.text += b"Global define #%d: " % number
            is_numeric = definition.startswith(b"#")
            if is_numeric:
                source.text += definition + b" (parsed as: [["
                definition = definition.replace(b"=", b":", 1)
            try:
                (self._define_number if is_numeric else self._define_string)(definition)
            except BadValue as fault:
                self.complaints += fault.complaints(source, len(source.text))
            source.text += definition + (b"]])\n" if is_numeric else b"\n")

    def _define_string(self, definition: bytes) -> None:
        name, _, value = definition.partition(b"=")
        if required_name(name, 0, len(name)) != name or name.startswith(b"@"):
            raise BadValue(f"invalid name in string variable definition '{as_text(name)}'", 0)
        if name in self._names.numbers:
            raise BadValue(f"numeric variable with name '{name.decode()}' already exists", 0)
        self._names.strings.add(name)
        self.strings.setdefault(name, value)

    def _define_number(self, definition: bytes) -> None:
        from litcheck_harness.filecheck.numeric.block import parse_numeric_block  # Most check files have no numbers.

        format, name, expression = parse_numeric_block(definition, 1, len(definition), self._names, line=0)
        if not name or not expression:
            raise BadValue("missing operand in expression", len(definition))
        value = evaluate(expression, self.numbers)
        if isinstance(value, list):
            self.complaints += [
                Complaint(f"undefined variable: {reason.name.decode()}" if reason else "overflow error")
                for reason in value
            ]
        else:
            self._names.numbers[name] = format, 0
            self.numbers[name] = value
